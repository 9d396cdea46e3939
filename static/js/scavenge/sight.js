// What can be seen from a cell: a cone ahead and a small circle around, blocked by walls.

import { around } from "./cells.js";
import { HEADINGS } from "./rules.js";
import { WALL } from "./tiles.js";

export class Sight {
  #level;
  #cones;
  #answers = new Map();

  constructor(level, rules) {
    this.#level = level;
    const rays = offsets(rules.sight_range).map(([dx, dy]) => ({
      dx,
      dy,
      path: between(dx, dy).map(([x, y]) => y * level.width + x),
    }));
    this.#cones = HEADINGS.map((ahead) =>
      rays.filter(({ dx, dy }) => inView(dx, dy, ahead, rules)),
    );
  }

  /** A set of cells. It is the same object whenever the question is the same. */
  visible(cell, heading) {
    const question = cell * HEADINGS.length + heading;
    if (!this.#answers.has(question)) this.#answers.set(question, this.#look(cell, heading));
    return this.#answers.get(question);
  }

  #look(cell, heading) {
    const { kinds, width } = this.#level;
    const visible = new Set();
    for (const { dx, dy, path } of this.#cones[heading]) {
      if (path.some((offset) => kinds[cell + offset] === WALL)) continue;
      const floor = cell + dy * width + dx;
      visible.add(floor);
      for (const next of around(floor, width)) if (kinds[next] === WALL) visible.add(next);
    }
    return visible;
  }
}

let latest = {};

/** Runs in a row on the same level and rules share their answers. */
export function sightOf(level, rules) {
  const question = JSON.stringify([level.width, level.kinds, rules]);
  if (latest.question !== question) latest = { question, sight: new Sight(level, rules) };
  return latest.sight;
}

function offsets(radius) {
  const span = Array.from({ length: 2 * radius + 1 }, (_, index) => index - radius);
  return span.flatMap((dy) => span.filter((dx) => within(dx, dy, radius)).map((dx) => [dx, dy]));
}

const within = (dx, dy, radius) => dx * dx + dy * dy <= radius * radius + radius;

function between(dx, dy) {
  const steps = Math.max(Math.abs(dx), Math.abs(dy));
  const share = (length, step) =>
    Math.sign(length) * Math.floor((2 * Math.abs(length) * step + steps) / (2 * steps));
  return Array.from({ length: steps }, (_, index) => [share(dx, index + 1), share(dy, index + 1)]);
}

function inView(dx, dy, [aheadX, aheadY], rules) {
  const ahead = dx * aheadX + dy * aheadY;
  const edge = rules.sight_cosine * 256;
  const inCone = ahead > 0 && ahead * ahead * 10000 >= edge * edge * (dx * dx + dy * dy);
  return inCone || within(dx, dy, rules.sight_around);
}
