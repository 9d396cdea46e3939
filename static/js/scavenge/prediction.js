// One seat's guess at the present, in a game whose other keys arrive late (rollback netcode).

import { TICKS_PER_SECOND } from "./rules.js";
import { newWorld } from "./versions.js";

/**
 * `world` answers the seat's own keys at once, and takes the others' to be unchanged.
 * `confirmed` has had sealed keys only. Both stay the same objects throughout.
 */
export class Prediction {
  /** Of `confirmed`, after each whole second. */
  hashes = [];
  #latest;
  // Every seat's keys, for each tick by which `world` is ahead.
  #guesses = [];

  constructor(setup, seat) {
    this.seat = seat;
    this.confirmed = newWorld(setup);
    this.world = this.confirmed.copy();
    this.#latest = this.world.seats.map(() => 0);
  }

  /** Goes one tick ahead. */
  press(keys) {
    if (this.world.over) return;
    const guess = this.#latest.map((held, seat) => (seat === this.seat ? keys : held));
    this.#guesses.push(guess);
    this.world.step(...guess);
  }

  /** Takes the next sealed ticks, an array for each seat. Says whether `world` was corrected. */
  confirm(keysBySeat) {
    const { confirmed } = this;
    let wrong = false;
    for (let tick = 0; tick < keysBySeat[0].length && !confirmed.over; tick++) {
      const sealed = keysBySeat.map((keys) => keys[tick]);
      confirmed.step(...sealed);
      if (confirmed.tick % TICKS_PER_SECOND === 0) this.hashes.push(confirmed.hash());
      this.#latest = sealed;
      if (!this.#guesses.shift()?.every((keys, seat) => keys === sealed[seat])) wrong = true;
    }
    if (wrong) {
      this.world.restore(confirmed);
      for (const guess of this.#guesses.splice(0)) this.press(guess[this.seat]);
    }
    return wrong;
  }
}
