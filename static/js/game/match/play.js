// One seat of a live match in the browser, from the countdown to the result. It never pauses.

import { gettext, interpolate } from "../../i18n.js";
import { TICKS_PER_SECOND } from "../../scavenge/rules.js";
import { Board } from "../board.js";
import { Controls } from "../controls/controls.js";
import { hint } from "../hints.js";
import { nextFrame } from "../loop.js";
import { resultActions } from "../play.js";
import { briefingScreen, resultScreen } from "../screens.js";
import { loadSprites } from "../sprites.js";
import { Viewpoint } from "../viewpoint.js";
import { briefing, outcome, useLabel } from "../words.js";
import { MatchClient } from "./client.js";
import { LiveViewpoint } from "./viewpoint.js";

// The briefing makes way this long before the start, so that players can find themselves.
const READY_SECONDS = 2;
// For a hidden tab that has lost its connection, which gets neither frames nor messages.
const TEND_MS = 250;

/**
 * `data` is the run's, as for `playRun`, with its `seat`. `socket` is the path of the match's.
 * `briefedOn` is a board on which the player has already read the briefing.
 * Resolves to `{outcome, actions}` once a last screen is showing, which is never if `signal`
 * aborts. `outcome` is "over", "void" or "refused"; `actions` is an empty element on that screen.
 */
export async function playMatch(container, data, { socket, signal, briefedOn }) {
  const { art } = data;
  const sprites = briefedOn?.sprites ?? (await loadSprites(art));
  const pace = { frames: 0, seconds: 0 };
  const client = new MatchClient(data, {
    open: () => new WebSocket(new URL(socket, location.origin.replace("http", "ws"))),
    readKeys: () => controls.read(),
    about: () => ({ device: controls.device, fps: pace.frames / pace.seconds || null }),
    onSeal: (first) => world.noteSeal(first),
  });
  const world = new LiveViewpoint(client);
  const guide = {
    hint: (_, device) => notice(client) ?? hint(world, device, art.hurry_seconds),
    pointers: () => [],
  };
  const board = new Board(container, { world, art, sprites, guide });
  const suspect = () => client.flags.add("synthetic");
  const controls = new Controls(board.game, { useLabel: useLabel(world), onUntrusted: suspect });
  if (briefedOn) board.game.dataset.device = briefedOn.game.dataset.device;
  if (navigator.webdriver) suspect();
  for (const type of ["keydown", "pointerup"]) {
    controls.listen(window, type, () => board.sound.wake());
  }

  const noteHiding = () => {
    if (document.hidden && client.time >= 0 && !world.over) client.flags.add("hidden");
  };
  document.addEventListener("visibilitychange", noteHiding, { signal: controls.signal });
  const tending = setInterval(() => {
    client.advance();
    noteHiding();
  }, TEND_MS);
  const stop = () => {
    clearInterval(tending);
    client.close();
    controls.close();
  };
  signal?.addEventListener("abort", stop);

  try {
    if (signal?.aborted) stop();
    if (!briefedOn) await brief({ client, board, controls });
    await play({ client, board, controls, pace });
  } catch (error) {
    client.flags.add("failed");
    client.report();
    throw error;
  } finally {
    stop();
  }
  if (signal?.aborted) await new Promise(() => {});
  resultScreen(board, lastWords(client));
  return { outcome: client.ending.type, actions: resultActions(container) };
}

const goesOn = (client, controls) => !client.ending && !controls.signal.aborted;

async function brief({ client, board, controls }) {
  client.advance();
  const card = await briefingScreen(board, briefing(board.world));
  while (goesOn(client, controls) && secondsToStart(client) > READY_SECONDS) {
    card.say(countdown(client));
    await nextFrame();
    client.advance();
  }
  card.remove();
}

async function play({ client, board, controls, pace }) {
  const { world } = board;
  board.game.focus({ preventScroll: true });
  controls.capture(true);
  let [before, ticksDrawn] = [await nextFrame(), 0];
  do {
    const now = await nextFrame();
    client.advance({ early: controls.freshlyPressed });
    world.update();
    // The fog fades by the tick, and a few are enough for it to arrive.
    ticksDrawn = Math.max(ticksDrawn, world.tick - TICKS_PER_SECOND);
    for (; ticksDrawn < world.tick; ticksDrawn++) board.advance();
    board.draw(Math.min(1, Math.max(0, client.time) + 1 - world.tick));
    // Longer than this, the tab was hidden and not slow.
    if (now - before < 1000) {
      pace.frames++;
      pace.seconds += (now - before) / 1000;
    }
    before = now;
  } while (goesOn(client, controls));
  if (!client.ending) return;
  world.finish();
  board.draw(1);
}

const secondsToStart = ({ time }) => -time / TICKS_PER_SECOND;

function countdown(client) {
  if (client.cutOff) return gettext("Connecting…");
  const seconds = Math.ceil(secondsToStart(client));
  return interpolate(gettext("Starting in %(seconds)s"), { seconds });
}

/** What matters more than the game's own hint. It is never about the partner's connection. */
function notice(client) {
  if (client.time < 0) {
    return {
      text: `${gettext("You stand in the white ring.")} ${countdown(client)}`,
      tone: "half",
    };
  }
  if (client.cutOff) return { text: gettext("No connection. Trying again…"), tone: "hurry" };
  if (client.timeIsUp) return { text: gettext("Time is up"), tone: "half" };
  if (client.prediction.confirmed.over) return { text: gettext("This game is over"), tone: "half" };
  if (client.stumbled) return { text: gettext("Your connection faltered."), tone: "half" };
}

function lastWords({ ending: { type, reason }, prediction: { confirmed, seat } }) {
  if (type === "over" && confirmed.over) return outcome(new Viewpoint(confirmed, seat));
  if (type === "void") {
    const detail = gettext("The server could not finish it. You did nothing wrong.");
    return { icon: "puzzled", title: gettext("The game was interrupted"), detail };
  }
  if (reason === "elsewhere") {
    const detail = gettext("Please go on there, and close this one.");
    return { icon: "puzzled", title: gettext("This game is open in another tab"), detail };
  }
  return { title: gettext("This game is over"), detail: "" };
}
