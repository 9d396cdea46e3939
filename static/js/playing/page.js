// A round of a study: plays it, and lets the participant go on once the server has all of it.

import { watchAttention } from "../game/attention.js";
import { runClock } from "../game/loop.js";
import { gettext } from "../i18n.js";
import { incomplete, outbox, waiting } from "../participant/outbox.js";
import { erased } from "../participant/owner.js";
import { thinkAloudInRun } from "../speech/in-run.js";
import { Batcher } from "./batcher.js";
import { breakdownOf, noteAttempt, siteAnswers } from "./breakdown.js";
import { Counting } from "./counting.js";
import { checkOwnership } from "./ownership.js";
import { Uplink } from "./uplink.js";

const part = (id) => document.getElementById(id);
const game = JSON.parse(part("game-data").textContent);
const speechUrl = part("live-speech")?.dataset.url;
const leaving = part("leaving");
const uplink = new Uplink(game.socket);
const batcher = new Batcher((batch) => uplink.send(batch));
// Aborts once nothing more of the run can be saved.
const stopping = new AbortController();
let [hasTicked, isPartlyGone] = [false, false];

async function play() {
  const container = part("game");
  noteAttempt(game.socket, uplink);
  const counting = new Counting(game);
  const speech = speechUrl ? thinkAloudInRun(speechUrl, part("step")) : null;
  // Another tab with this round must not let it be played for nothing.
  const tabs = new BroadcastChannel(game.socket);
  tabs.onmessage = () => location.reload();
  uplink.addEventListener("ack", () => tabs.postMessage("begun"), { once: true });
  const script = await import(game.script);
  const over = new AbortController();
  let watching = script.watchesAttention;
  const onFlag = (name) => {
    batcher.flag(name);
    counting.flag(name);
  };
  const { device, fps, actions } = await script.play(container, game, {
    runClock,
    tab: batcher.tab,
    pauseNotice: counting.inPause,
    signal: stopping.signal,
    onStart: speech?.start,
    onTick(tick) {
      if (!watching) watchAttention(over.signal, onFlag);
      watching = hasTicked = true;
      for (const each of [batcher, counting, speech]) each?.tick(tick);
    },
    onFlag,
  });
  over.abort();
  batcher.end(device ?? "keyboard", fps);
  part("uncounted").textContent = counting.atEnd(fps);
  actions?.append(leaving);
}

function showBroken() {
  stopping.abort();
  part("round").hidden = true;
  part("broken").hidden = false;
}

async function fail(error) {
  if (stopping.signal.aborted) return;
  console.error(error);
  stopping.abort();
  // A game that could not be fetched is not broken, and the same round can still be played.
  if (hasTicked || (await siteAnswers(game.socket))) batcher.fail(error);
  showBroken();
}

function status() {
  if (uplink.waiting) {
    return uplink.connected
      ? gettext("Saving…")
      : gettext("Waiting for the connection. Please keep this page open.");
  }
  // A voice is recorded until the player goes on, so some of it is always unsent.
  if (stopping.signal.aborted || speechUrl) return "";
  if (waiting()) return gettext("Saving…");
  if (incomplete.read() || isPartlyGone) return "";
  return game.begun ? gettext("What you played is kept.") : gettext("Your round is stored.");
}

async function save() {
  const button = leaving.querySelector("button");
  const show = () => {
    part("saving").textContent = status();
    button.disabled = uplink.waiting > 0;
  };
  for (const sender of [uplink, outbox]) sender.addEventListener("change", show);
  show();
  leaving.hidden = false;
  await uplink.drained();
}

addEventListener("beforeunload", (event) => uplink.waiting && event.preventDefault());
addEventListener("focus", () => checkOwnership(game.socket));
uplink.addEventListener("unreachable", () => checkOwnership(game.socket));
outbox.addEventListener("gone", () => (isPartlyGone = true));
uplink.addEventListener("rejected", showBroken);
uplink.stopped.addEventListener("abort", async () => {
  stopping.abort();
  part("round").hidden = true;
  await checkOwnership(game.socket);
  part("refused").hidden = erased.aborted || !part("broken").hidden;
});

if (uplink.waiting) {
  // Left over from before a reload. Once the server has it, it knows where this participant is.
  await save();
  if (!uplink.stopped.aborted) location.reload();
} else {
  if (!game.begun) await Promise.race([play(), breakdownOf(game.script)]).catch(fail);
  await save();
}
