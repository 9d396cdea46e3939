// A participant's run: followed while its keys arrive, and then offered as a replay.

import { follow, showStatus } from "./feed.js";

const part = (id) => document.getElementById(id);
const game = JSON.parse(part("game-data").textContent);
const script = await import(game.script);
const replayIn = await script.replayer(game);
const run = { keys: "", others: game.others, over: false };

async function watch() {
  await script.follow(part("game"), game, run);
  offerReplay().seek(Number.POSITIVE_INFINITY);
}

function offerReplay() {
  const replay = replayIn(part("game"), run.keys, run.others);
  const [button, position] = [part("play"), part("position")];
  showStatus("Ended");
  part("remote").hidden = false;
  position.max = replay.seconds;
  position.addEventListener("input", () => replay.seek(position.valueAsNumber));
  button.addEventListener("click", () => {
    if (!replay.paused) return replay.pause();
    if (replay.ended) replay.seek(0);
    replay.play();
  });
  replay.addEventListener("play", () => button.replaceChildren("Pause"));
  replay.addEventListener("pause", () => button.replaceChildren("Play"));
  setInterval(() => {
    position.value = replay.time;
  }, 100);
  return replay;
}

let begun = false;
follow(({ from, keys, others = run.others, over }) => {
  Object.assign(run, { keys: run.keys.slice(0, from) + keys, others, over });
  part("waiting").hidden = run.keys !== "";
  if (!begun) (over ? offerReplay : watch)();
  begun = true;
  return over;
});
