// A round of the live step: the wait, the match, and the way on to the rating.

import { gettext } from "../i18n.js";
import { askServer, hasMovedOn, showCurrentPage } from "../judging/place.js";
import { erased } from "../participant/owner.js";
import { prepareChime } from "./chime.js";
import { waitForMatch } from "./room.js";

const part = (id) => document.getElementById(id);
const turn = JSON.parse(part("game-data").textContent);
const waitingWords = turn.is_a_test
  ? gettext("Waiting for others…")
  : gettext("Preparing your game…");

function say(status) {
  // A screen reader would read it out again each second.
  if (part("status").textContent !== status) part("status").textContent = status;
}

function showRoom({ waiting, playing, seconds_left: left }) {
  say(waitingWords);
  part("left").textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  part("count-waiting").textContent = Math.max(waiting, 1);
  part("count-playing").textContent = playing;
}

async function whenLost() {
  say(gettext("Waiting for the connection. Please keep this page open."));
  if ((await hasMovedOn()) && !erased.aborted) showCurrentPage();
}

async function wait() {
  part("ready").disabled = false;
  await new Promise((resolve) => part("ready").addEventListener("click", resolve));
  const ring = prepareChime();
  [part("before").hidden, part("waiting").hidden] = [true, false];
  part("waiting").focus({ preventScroll: true });
  scrollTo(0, 0);
  say(waitingWords);
  // Or a phone would go dark, and its owner would never be drawn.
  const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
  document.addEventListener("visibilitychange", stayAwake);
  stayAwake();
  const match = await waitForMatch(turn.room, {
    onRoom: showRoom,
    onLost: whenLost,
    signal: erased,
  });
  if (match) ring();
  return match;
}

async function play() {
  // First, so that a game which cannot be loaded costs no partner their match.
  const { playMatch, prepareMatch } = await import(turn.script);
  if (turn.sample) await prepareMatch?.(turn.sample);
  const match = turn.match ?? (await wait());
  if (!match) return;
  [part("room").hidden, part("match").hidden] = [true, false];
  [part("stay").hidden, part("no-test").hidden] = [match.is_no_test, !match.is_no_test];
  scrollTo(0, 0);
  // A match's socket cannot tell that its player has been erased, or replaced in this browser.
  addEventListener("focus", () => askServer());
  const { actions } = await playMatch(part("game"), match.game, {
    socket: match.socket,
    signal: erased,
  });
  actions?.append(part("leaving"));
  part("leaving").hidden = false;
}

await play().catch((error) => {
  if (erased.aborted) return;
  console.error(error);
  [part("room").hidden, part("match").hidden, part("broken").hidden] = [true, true, false];
});
