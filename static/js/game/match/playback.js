// The sealed keys, played back at an even pace a little after they arrive (entity interpolation).
// Teammates are shown from here. A guess would overshoot at each stop and be pulled back, and how
// a partner moves is just what a player has to judge.

import { TICKS_PER_SECOND } from "../../scavenge/rules.js";
import { newWorld } from "../../scavenge/versions.js";
import { between, placeOf } from "../viewpoint.js";

const ARRIVALS_KEPT = 41;
// In hand when a seal arrives on time, so that one which is this late causes no halt.
const SPARE_TICKS = 2;
const [SLOWEST, FASTEST] = [0.75, 2];
// Being this far behind doubles the pace.
const CATCH_UP_TICKS = 12;
// Further behind than this, as after a reload, it skips.
const MOST_BEHIND_TICKS = 3 * TICKS_PER_SECOND;

export class Playback {
  /** The moment shown, in ticks. `world` is at the next whole one. */
  time = 0;
  #ages = [];
  #lag = 0;
  #from;

  constructor(setup) {
    this.world = newWorld(setup);
    this.#from = this.world.seats.map(placeOf);
  }

  /** A seal has come, and its first tick was played this many ticks ago. */
  noteArrival(age) {
    this.#ages = [...this.#ages, age].slice(-ARRIVALS_KEPT);
    const sorted = [...this.#ages].sort((one, other) => one - other);
    this.#lag = sorted[Math.floor((sorted.length - 1) / 2)] + SPARE_TICKS;
  }

  /** `passed` ticks have, and the match's time is `now`. */
  advance(log, now, passed) {
    const wanted = now - this.#lag;
    const pace = 1 + (wanted - passed - this.time) / CATCH_UP_TICKS;
    this.time += passed * Math.max(SLOWEST, Math.min(pace, FASTEST));
    this.time = Math.min(this.time, log.length);
    if (log.length - this.time > MOST_BEHIND_TICKS) this.time = log.length;
    const { world } = this;
    while (world.tick < this.time && !world.over) {
      this.#from = world.seats.map(placeOf);
      world.step(...log[world.tick]);
    }
  }

  places() {
    const share = Math.min(1, 1 + this.time - this.world.tick);
    return this.world.seats.map((seat) => between(this.#from[seat.number], placeOf(seat), share));
  }
}
