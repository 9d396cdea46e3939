// The cards that lie over the map: before the run, in a pause, and after it.

import { gettext } from "../i18n.js";
import { keyLetters } from "./controls/keyboard.js";
import { defends } from "./defence/readings.js";
import { element, onChange } from "./dom.js";
import { portrait } from "./figures.js";
import { carries } from "./readings.js";
import { itemName, useLabel } from "./words.js";

const printedLetters = keyLetters();

/** Stays up until the player has confirmed and `onStart` is done. */
export async function startScreen(board, controls, { title, steps }, onStart) {
  await ask(board, controls, title, await instructions(board, steps), gettext("Start"), onStart);
}

/** The start screen of a game that waits for nobody. In place of a button it can `say` when. */
export async function briefingScreen(board, { title, steps }) {
  const countdown = element("p", "game-total");
  countdown.role = "timer";
  const screen = show(board.game, title, countdown, ...(await instructions(board, steps)));
  screen.classList.add("game-briefing");
  return {
    say: onChange((text) => countdown.replaceChildren(text)),
    remove: () => screen.remove(),
  };
}

export async function pauseScreen(board, controls, notice = "") {
  const content = [element("p", "game-notice", notice), ...(await legends(board.world))];
  await ask(board, controls, gettext("Paused"), content, gettext("Resume"));
}

export function resultScreen({ game, sprites }, { won, title, detail, haul = [], tally, icon }) {
  const screen = show(
    game,
    title,
    element("div", "game-haul", ...haul.map(({ kind }) => sprites.icon(kind, itemName(kind)))),
    ...(tally ? [tallyTable(tally, sprites)] : []),
    element("p", "game-total", detail),
    element("div", "game-actions"),
  );
  screen.classList.add("game-result");
  screen.querySelector("h2").prepend(sprites.icon(icon ?? (won ? "yes" : "clock")));
  screen.firstChild.scrollIntoView({ block: "nearest" });
}

/** Each row is an icon, a name, and figures. */
function tallyTable(rows, sprites) {
  const row = ([icon, name, ...figures]) => {
    const heading = element("th", "", element("span", "", sprites.icon(icon), name));
    return element("tr", "", heading, ...figures.map((text) => element("td", "", text)));
  };
  return element("table", "game-tally", ...rows.map(row));
}

async function instructions(board, steps) {
  const list = steps.map(([icon, text]) => element("li", "", board.sprites.icon(icon), text));
  const team = board.world.teammates.length ? [whoIsWho(board)] : [];
  return [...team, element("ul", "game-steps", ...list), ...(await legends(board.world))];
}

function whoIsWho({ world, art, sprites }) {
  const group = (seats, under, name) => {
    const pictures = seats.map(({ number }) =>
      element("span", "", sprites.icon(under), sprites.icon(portrait(art, number))),
    );
    return element("div", "", element("div", "game-group", ...pictures), element("b", "", name));
  };
  const { own, teammates } = world;
  const others = teammates.length > 1 ? gettext("Allies") : gettext("Teammate");
  const groups = [group([own], "mark", gettext("You")), group(teammates, "glow", others)];
  return element("div", "game-team", ...groups);
}

async function ask({ game, sound }, controls, title, content, label, then) {
  const button = Object.assign(element("button", "game-button", label), { type: "button" });
  const shortcuts = [
    forDevice("keyboard", element("small", "", gettext("or press Space"))),
    forDevice("gamepad", element("small", "", gettext("or press A"))),
    element("small", "game-unsupported", gettext("This gamepad is not supported.")),
  ];
  const screen = show(game, title, ...content, element("div", "game-go", button, ...shortcuts));
  await controls.confirmed(button);
  sound.wake();
  button.disabled = true;
  await then?.();
  screen.remove();
  game.focus({ preventScroll: true });
}

function show(game, title, ...content) {
  const card = element("section", "game-card", element("h2", "", title), ...content);
  card.setAttribute("aria-label", title);
  card.tabIndex = -1;
  const screen = element("div", "game-screen", card);
  game.append(screen);
  card.focus({ preventScroll: true });
  return screen;
}

/** The stylesheet shows it only while that device is in hand. */
function forDevice(device, part) {
  part.dataset.for = device;
  return part;
}

function useInWords(world) {
  if (defends(world)) return gettext("Strike");
  return carries(world) ? gettext("Take, or empty the bag") : gettext("Tag");
}

async function legends(world) {
  const letters = await printedLetters;
  const caps = (...labels) => labels.map((label) => element("kbd", "", label));
  const entry = (text, keys) => element("div", "", element("span", "", ...keys), text);
  const either = (first, second) =>
    second.length ? [...caps(...first), gettext("or"), ...caps(...second)] : caps(...first);
  return Object.entries({
    keyboard: [either("←↑↓→", letters.moving), either([gettext("Space")], letters.using)],
    touch: [caps(gettext("Stick")), caps(useLabel(world) ?? "")],
    gamepad: [either([gettext("Left stick")], [gettext("D-pad")]), caps("A")],
  }).map(([device, [moving, using]]) => {
    const legend = element("div", "game-keys", entry(gettext("Move"), moving));
    if (useLabel(world)) legend.append(entry(useInWords(world), using));
    return forDevice(device, legend);
  });
}
