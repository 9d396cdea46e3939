// The teammate of the tutorial: a script that clears its side of the house, and then goes home.

import { beside, centre } from "../../scavenge/cells.js";
import { LYING } from "../../scavenge/items.js";
import { DOWN, LEFT, RIGHT, UP, USE } from "../../scavenge/keys.js";
import { TICKS_PER_SECOND, TILE } from "../../scavenge/rules.js";
import { blocksWay, SHELTER } from "../../scavenge/tiles.js";

// It stands still for a part of each stretch, so that a beginner can keep up.
const [STRETCH_TICKS, RESTING_TICKS] = [1.5 * TICKS_PER_SECOND, 0.5 * TICKS_PER_SECOND];

export const isLeft = (cell, { start, width }) => cell % width < start % width;

export const isResting = (tick) => tick % STRETCH_TICKS < RESTING_TICKS;

/** The keys of that seat for the next tick. It fetches from the cells for which `isMine` holds. */
export function teammatesKeys(world, seat, { goHome, isMine }) {
  const { level, items, states, tick } = world;
  if (isResting(tick)) return 0;
  const isWanted = (index) =>
    !goHome && states[index] === LYING && isMine(items[index].cell) && seat.canTake(index);
  const wanted = [...items.keys()].filter(isWanted).map((index) => items[index].cell);
  // Every other tick, as a use needs a fresh press.
  const use = tick % 2 ? USE : 0;
  if (seat.canDeliver || seat.withinReach().some(isWanted)) return use;
  const isGoal = (cell) => (wanted.length ? wanted.includes(cell) : level.kinds[cell] === SHELTER);
  return keysTo(isGoal, seat, level);
}

/** Towards the nearest cell for which `isGoal` holds. */
export const keysTo = (isGoal, seat, level) =>
  isGoal(seat.cell) ? 0 : keysTowards(nextCell(level, seat.cell, isGoal), seat, level);

/** The first step of a shortest way, by breadth-first search. */
function nextCell({ kinds, width }, from, isGoal) {
  const firstSteps = new Map([[from, undefined]]);
  for (const [cell, first] of firstSteps) {
    if (isGoal(cell)) return first;
    for (const next of beside(cell, width)) {
      if (!firstSteps.has(next) && !blocksWay(kinds[next])) firstSteps.set(next, first ?? next);
    }
  }
  return from;
}

function keysTowards(cell, { avatar }, { width }) {
  const [x, y] = centre(cell, width);
  const along = (gap, less, more) => (Math.abs(gap) < TILE / 4 ? 0 : gap < 0 ? less : more);
  return along(x - avatar.x, LEFT, RIGHT) | along(y - avatar.y, UP, DOWN);
}
