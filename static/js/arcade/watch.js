// An agent's run, replayed from its keys by the same engine that people play.

import { Board } from "../game/board.js";
import { runClock } from "../game/loop.js";
import { resultActions } from "../game/play.js";
import { guide, ticksOf } from "../game/replay.js";
import { resultScreen } from "../game/screens.js";
import { loadSprites } from "../game/sprites.js";
import { outcome } from "../game/words.js";
import { gettext } from "../i18n.js";
import { pageParts } from "./page.js";

const { container, data, leaving } = pageParts();
const [pause, speed, restart] = ["pause", "speed", "restart"].map((id) =>
  document.getElementById(id),
);
const { setup, art } = data;
const ticks = ticksOf(data);
const sprites = await loadSprites(art);
let [board, paused] = [undefined, false];

function setPaused(now) {
  paused = now;
  pause.textContent = paused ? gettext("Play") : gettext("Pause");
}

async function replay() {
  board?.remove();
  const mine = new Board(container, { setup, art, sprites, guide });
  const { world } = mine;
  board = mine;
  setPaused(false);
  await runClock({
    over: () => world.over,
    interrupted: () => board !== mine,
    speed: () => (paused ? 0 : Number(speed.value)),
    tick: () => mine.step(...ticks[world.tick]),
    draw: (share) => mine.draw(share),
  });
  if (board !== mine) return;
  resultScreen(mine, { ...outcome(world), title: agentsEnding(world) });
  resultActions(container).append(leaving);
  leaving.hidden = false;
}

function agentsEnding({ setup: { goal }, sheltered, achieved, defeated, teammates }) {
  if (goal === "defend") {
    return defeated ? gettext("The shelter has fallen") : gettext("The shelter stands");
  }
  if (teammates.length) {
    return sheltered && teammates.every((teammate) => teammate.sheltered)
      ? gettext("Both agents made it inside")
      : gettext("Not both agents made it inside");
  }
  if (defeated) return gettext("The guards got the agent");
  if (goal !== "scavenge") return achieved ? gettext("The agent did it") : gettext("Time is up");
  return sheltered ? gettext("The agent made it inside") : gettext("The agent was caught outside");
}

pause.addEventListener("click", () => setPaused(!paused));
restart.addEventListener("click", replay);
replay();
