// Where raiders are shown. They come and go, and in a live match a rollback may move them.

import { squaredDistance } from "../../scavenge/guards.js";
import { TILE } from "../../scavenge/rules.js";
import { between } from "../viewpoint.js";

// A corrected raider glides to its true place, at this many times its marching speed.
const GLIDE = 4;
// Further off than this, it skips: the page was away.
const SKIP = 3 * TILE;

export class Raiders {
  #world;
  /** By their numbers: each one, with its places at the last two ticks. */
  #followed = new Map();

  constructor(world) {
    this.#world = world;
  }

  /** Call it after each tick. */
  advance() {
    const before = this.#followed;
    const { raiders, rules } = this.#world;
    this.#followed = new Map();
    for (const raider of raiders) {
      const place = [raider.x, raider.y];
      const from = before.get(raider.number)?.to ?? place;
      const gap = Math.hypot(place[0] - from[0], place[1] - from[1]);
      const share = gap > SKIP ? 1 : Math.min(1, (GLIDE * rules.guard_speed) / gap);
      const to = between(from, place, share);
      this.#followed.set(raider.number, { raider: { ...raider }, from, to });
    }
    for (const [number, last] of before) {
      if (this.#followed.has(number) || !this.#lingers(last.raider)) continue;
      this.#followed.set(number, { ...last, from: last.to });
    }
  }

  /** Those in sight, this share of the way from the tick before to the latest. */
  shown(share) {
    return [...this.#followed.values()]
      .filter(({ raider }) => this.#world.inSight(raider))
      .map(({ raider, from, to }) => ({
        ...raider,
        place: between(from, to, share).map((units) => units / TILE),
      }));
  }

  /** Teammates are shown a little late, so one that they down stays until they are seen to. */
  #lingers(raider) {
    const { world, teamWorld, seat } = this.#world;
    const isOwnDoing = (event) =>
      event.kind === "down" &&
      event.seat === seat &&
      event.tick >= teamWorld.tick &&
      squaredDistance(event, raider) <= TILE ** 2;
    return (
      teamWorld.raiders.some(({ number }) => number === raider.number) &&
      !world.events.some(isOwnDoing)
    );
  }
}
