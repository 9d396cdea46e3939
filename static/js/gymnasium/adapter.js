// Playing a game that the server steps: this page sends controls, and draws what comes back.

import { watchAttention } from "../game/attention.js";
import { element } from "../game/dom.js";
import { gettext } from "../i18n.js";
import { pause } from "../pause.js";
import { randomKey } from "../stash.js";
import { Controls } from "./controls.js";
import { openLine } from "./line.js";
import { Screen } from "./screen.js";

const RETRY_MS = 1000;

/** Resolves to the server's last word: `over`, with the stored run's flags, or `refused`. */
export async function play(container, game, page) {
  const screen = new Screen(container, game.run.rules);
  const path = `${game.socket ?? location.pathname}stage/${randomKey()}/`;
  const round = { game, page, screen, device: null, ticks: 0 };
  screen.showQueue(0);
  while (!page.signal?.aborted) {
    const { opened, over, refused, idle } = await connect(path, round);
    if (over) return { over, actions: screen.finish(element("h2", "", gettext("Round over"))) };
    if (refused) break;
    if (idle) {
      await screen.ask(gettext("Continue"), gettext("The game is waiting for you."));
    } else {
      screen.cover(gettext("Waiting for the connection. Please keep this page open."));
      if (!opened) page.onUnreachable?.();
      // At random, so that a restarted server is not met by everyone at once.
      await pause(RETRY_MS * (0.5 + Math.random()));
    }
  }
  return { refused: true };
}

async function connect(path, round) {
  const { game, page, screen } = round;
  const realTime = game.run.rules.real_time;
  const connection = new AbortController();
  let [lastWord, controls] = [{}, null];

  async function offer(offered) {
    const choose = (control) => line.say({ control });
    controls = new Controls(offered, realTime, choose, connection.signal);
    screen.root.querySelector(".env-controls")?.remove();
    screen.root.append(controls.root);
    // Whoever has already made a move goes straight on.
    if (!round.ticks) round.device = await askToStart(round);
    if (connection.signal.aborted) return;
    screen.cover();
    line.say({ start: round.device });
    if (navigator.webdriver) line.say({ flag: "synthetic" });
    watchAttention(connection.signal, (flag) => line.say({ flag }));
    controls.active = true;
  }

  const line = openLine(path, {
    signal: page.signal,
    onNews(news) {
      if ("queue" in news) screen.showQueue(news.queue);
      else if (news.controls) offer(news.controls);
      else lastWord = { ...lastWord, ...news };
    },
    onPicture(picture) {
      screen.draw(picture);
      if (realTime) line.say({ seen: picture.move });
      if (controls) controls.awaitsPicture = false;
      for (; round.ticks < picture.tick; round.ticks++) page.onTick({ over: false });
    },
  });
  const { opened } = await line.closed;
  connection.abort();
  if (controls) controls.active = false;
  return { opened, ...lastWord };
}

async function askToStart({ game, page, screen }) {
  const how = game.run.rules.real_time
    ? gettext("The game runs on by itself. Hold the keys or the buttons below.")
    : gettext("Each key or button below makes one move. The game waits for you.");
  const { pointerType } = await screen.ask(gettext("Start"), game.instructions, how);
  await page.onStart?.();
  return pointerType === "touch" ? "touch" : "keyboard";
}
