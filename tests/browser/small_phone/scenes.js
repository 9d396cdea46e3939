// Shows pages one after another in this tab, each in the states that its scripts can bring about.
// A scene is a generator, which yields the name of each state while that is on show.

// Nothing moves, and the game's loops cost nothing.
window.requestAnimationFrame = () => {};

const STATIC = new URL(".", document.querySelector("[rel=icon]").href);
const NUMBERS = { weight: 12, percent: 100, enough: 80, seconds: 120, points: -1234.56 };
const TIMES = { time: "10:00", start: "10:00", end: "10:00", parts: "10:00, 10:00, 10:00" };
const [sheets, catalogues] = [new Map(), new Map()];
const find = (selector) => document.querySelector(selector);
const made = (tag, className) => Object.assign(document.createElement(tag), { className });
const isSentence = (text) => /[.!…]$/.test(text);
const isHeading = (text) => !isSentence(text) && text.split(" ").length > 2;

/** Without a turn of the event loop, in which the browser would paint. */
async function settled() {
  for (let hops = 0; hops < 20; hops++) await undefined;
}

// The modules' exports, each script's marked texts, and the data of each goal's game.
let [code, marked, games] = [];
const scriptsShown = new Set();
// What need be measured in the present state.
let changed = null;

async function prepare(given) {
  ({ marked, games } = given);
  const modules = [
    ...["board", "screens", "sprites", "words", "controls/controls"].map((name) => `game/${name}`),
    ...["game/tutorial/tutorial", "game/tutorial/lessons", "gymnasium/screen", "i18n"],
  ];
  const loaded = await Promise.all(modules.map((name) => import(`${STATIC}js/${name}.js`)));
  code = Object.assign({}, ...loaded);
  for (const game of Object.values(games)) game.sprites = await code.loadSprites(game.art);
  find("link[rel=stylesheet]").remove();
  document.documentElement.style.opacity = 0;
}

async function speak(language) {
  if (!catalogues.has(language)) {
    window.django = undefined;
    const script = Object.assign(made("script"), { src: `/words/${language}.js` });
    await new Promise((onload) => document.head.append(Object.assign(script, { onload })));
    catalogues.set(language, window.django);
  }
  window.django = catalogues.get(language);
}

async function sheet(path) {
  if (!sheets.has(path)) {
    const css = await (await fetch(new URL(path, STATIC))).text();
    sheets.set(path, await new CSSStyleSheet().replace(css));
  }
  return sheets.get(path);
}

/** Without its scripts and media, and with all that a script could reveal. */
async function show(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const links = [...page.querySelectorAll("link[rel=stylesheet]")];
  const paths = links.map((link) => link.getAttribute("href"));
  for (const part of page.querySelectorAll("link, script, noscript")) part.remove();
  for (const part of page.querySelectorAll("img, video")) part.removeAttribute("src");
  for (const part of page.querySelectorAll("[hidden]")) part.hidden = false;
  for (const part of page.querySelectorAll("details")) part.open = true;
  for (const part of page.querySelectorAll(".notes form")) part.classList.add("writing");
  document.adoptedStyleSheets = await Promise.all(paths.map(sheet));
  document.documentElement.lang = page.documentElement.lang;
  document.body.replaceChildren(...page.body.childNodes);
}

/** The marked texts of these scripts, translated and filled with long values. */
function texts(scripts, isWanted = () => true) {
  const { aim } = code.goalWords({ setup: { goal: "search" }, rules: {} });
  const words = { ...code.deviceWords("gamepad"), name: code.itemName("medkit"), aim, letter: "F" };
  const values = new Proxy(
    { ...NUMBERS, ...TIMES, ...words },
    { get: (all, key) => all[key] ?? 22 },
  );
  for (const script of scripts) scriptsShown.add(script);
  return scripts
    .flatMap((script) => marked[script])
    .filter(isWanted)
    .map((text) => code.interpolate(code.gettext(text), values));
}

function* written(selector, wordings) {
  for (const wording of wordings) {
    const slot = find(selector);
    slot.replaceChildren(...slot.children, wording);
    changed = slot.closest(".game-hud") ?? slot.parentElement;
    yield selector;
  }
  changed = null;
}

function boardOf(goal) {
  find("#game").replaceChildren();
  const guide = { hint: () => ({ text: "" }), pointers: () => [] };
  const board = new code.Board(find("#game"), { ...games[goal], guide });
  const controls = new code.Controls(board.game, { useLabel: code.useLabel(board.world) });
  controls.close();
  return [board, controls];
}

function* onEachDevice(name) {
  for (const device of ["keyboard", "gamepad", "touch"]) {
    find(".game").dataset.device = device;
    yield `${name}, by ${device}`;
  }
}

const SCENES = {
  async *play() {
    for (const goal of Object.keys(games).filter((name) => name !== "tutorial")) {
      const [board, controls] = boardOf(goal);
      code.startScreen(board, controls, code.briefing(board.world));
      await settled();
      yield* goal === "scavenge" ? onEachDevice("start") : [`start of ${goal}`];
      find(".game-screen").remove();
      yield `playing ${goal}`;
    }
    const defence = "game/defence/words.js";
    const [outpost] = boardOf("defend");
    yield* written(".game-hint", texts([defence], isSentence));
    code.resultScreen(outpost, code.outcome(outpost.world));
    yield* written(".game-card h2", texts([defence], isHeading));
    const [board, controls] = boardOf("scavenge");
    yield* written(".game-hint", texts(["game/hints.js", "game/match/play.js"], isSentence));
    yield* written(".game-hint", texts(["game/words.js"], isSentence));
    code.pauseScreen(board, controls, texts(["playing/counting.js"])[0]);
    await settled();
    yield "paused";
    find(".game-screen").remove();
    code.resultScreen(board, code.outcome(board.world));
    find(".game-actions").append(find("#leaving"));
    const endings = ["game/words.js", "game/match/play.js", "arcade/match.js", "arcade/watch.js"];
    yield* written(".game-card h2", texts(endings, isHeading));
    yield* written(".game-total", texts(endings.slice(1), isSentence));
    yield* written("#uncounted", texts(["playing/counting.js", "playing/staged.js"]));
    yield* written("#saving", texts(["playing/page.js"]));
    for (const script of ["screens", "hud", "sound", "defence/hud"]) {
      scriptsShown.add(`game/${script}.js`);
    }
  },

  async *tutorial() {
    code.runTutorial(find("#game"), games.tutorial);
    while (!find(".game-screen")) await new Promise((resolve) => setTimeout(resolve));
    yield "start";
    find(".game-screen").remove();
    const lessons = ["lessons", "defence", "tutorial"].map((name) => `game/tutorial/${name}.js`);
    yield* written(
      ".game-lessons b",
      texts(lessons.slice(0, 2), (text) => !isSentence(text)),
    );
    yield* written(".game-hint", texts([...lessons, "game/hints.js"], isSentence));
  },

  async *live() {
    yield* written("#status", texts(["live/page.js"]));
    const [board] = boardOf("together");
    const card = await code.briefingScreen(board, code.briefing(board.world));
    card.say(code.interpolate(code.gettext("Starting in %(seconds)s"), NUMBERS));
    yield "briefing";
  },

  async *gymnasium() {
    document.adoptedStyleSheets.push(await sheet("css/stage.css"));
    const screen = new code.Screen(find("#game"), { seconds: 5 });
    screen.draw({ size: [8, 8], tick: 0, caption: "", done: true, ...NUMBERS });
    const card = screen.cover("…");
    yield* written(".env-card p", texts(["gymnasium/adapter.js", "gymnasium/screen.js"]));
    card.append(find("#leaving"));
    yield "over";
  },

  async *build() {
    document.adoptedStyleSheets.push(await sheet("css/builds.css"));
    let inner = find("#game");
    for (const name of ["build", "build-stage", "build-card"]) {
      inner = inner.appendChild(made("div", name));
    }
    inner.append(made("h2"), find("#leaving"));
    yield* written(".build-card h2", texts(["builds/adapter.js"]));
  },

  *annotation() {
    find(".time").append("10:00 / 10:00");
    const row = find(".notes ol").appendChild(made("li"));
    row.append(made("button"), made("span"));
    row.lastChild.append(made("span", "tag"));
    yield* written(".notes li button", texts(["judging/timeline.js"]));
    yield* written(
      ".notes .tag",
      texts(["judging/notes.js"], (text) => text.endsWith("-like")),
    );
    yield* written(".when", texts(["judging/composer.js", "judging/controls.js"]));
    yield* written("#watching", [find("#watching").dataset.done, ...texts(["judging/viewing.js"])]);
    yield* written(".sending", texts(["judging/answer.js"]));
    const messages = [...document.querySelectorAll("#speech [data-when]")];
    for (const { dataset } of messages) {
      find("#speech").dataset.state = dataset.when;
      for (const message of messages) message.hidden = message.dataset.when !== dataset.when;
      yield `microphone ${dataset.when}`;
    }
  },

  *lineup() {
    yield* written("#placing", texts(["judging/lineup.js"]));
  },
};

async function* states(language, pages) {
  await speak(language);
  for (const [name, html] of Object.entries(pages)) {
    await show(html);
    yield name;
    for await (const state of SCENES[name]?.() ?? []) yield `${name}, ${state}`;
  }
}

/** Each fault once, with the first state that showed it. */
async function inspect({ language, pages, width }) {
  const found = new Map();
  for await (const state of states(language, pages)) {
    for (const fault of window.measure.faults(width, changed ?? document.body)) {
      if (!found.has(fault)) found.set(fault, `${language}, ${state}: ${fault}`);
    }
  }
  return [...found.values()];
}

window.scenes = { prepare, show, states, inspect, scriptsShown };
