// Ticks follow the clock and frames follow the display, so the speed is the same on any screen.

import { TICKS_PER_SECOND } from "../scavenge/rules.js";

// A longer freeze is not caught up on: the player could neither see nor steer those ticks.
const LONGEST_FRAME_SECONDS = 0.5;

export const nextFrame = () => new Promise(requestAnimationFrame);

/** Plays until the game is over or interrupted. `draw` gets the share of a tick that has passed. */
export async function runClock({ over, interrupted, tick, draw, speed }, frame = nextFrame) {
  let [frames, seconds, owed] = [0, 0, 0];
  let before = await frame();
  while (!over()) {
    const now = await frame();
    if (interrupted?.()) break;
    const passed = (now - before) / 1000;
    before = now;
    frames++;
    seconds += passed;
    owed += Math.min(passed, LONGEST_FRAME_SECONDS) * TICKS_PER_SECOND * (speed?.() ?? 1);
    for (; owed >= 1 && !over(); owed--) tick();
    draw(over() ? 1 : owed);
  }
  return { frames, seconds };
}
