// Turns a run's ticks into numbered batches, twice a second.

import { TICKS_PER_SECOND } from "../scavenge/rules.js";
import { randomKey } from "../stash.js";

const MAX_CAUSE = 500;

/** The batch that ends a run whose game broke down. */
export function failureOf({ tab, number }, cause) {
  // Half of a surrogate pair would make the whole message unreadable.
  const letters = [...String(cause)].filter((letter) => !/\p{Surrogate}/u.test(letter));
  const failure = letters.slice(0, MAX_CAUSE).join("") || "no cause";
  return { tab, number, keys: "", hashes: [], failure };
}

export class Batcher {
  tab = randomKey();
  #number = 0;
  #keys = [];
  #hashes = [];
  #flags = new Set();
  #send;

  constructor(send) {
    this.#send = send;
  }

  tick({ key, hash, over }) {
    this.#keys.push(key);
    if (hash !== undefined) this.#hashes.push(hash);
    // The last ticks wait for the ending, so that a whole run is never stored without it.
    if (this.#keys.length === TICKS_PER_SECOND / 2 && !over) this.#flush();
  }

  flag(name) {
    this.#flags.add(name);
  }

  end(device, fps) {
    this.#flush({ device, fps });
  }

  fail(cause) {
    this.#send(failureOf({ tab: this.tab, number: this.#number++ }, cause));
  }

  #flush(end) {
    this.#send({
      tab: this.tab,
      number: this.#number++,
      keys: this.#keys.splice(0).join(""),
      hashes: this.#hashes.splice(0),
      flags: [...this.#flags],
      end,
    });
    this.#flags.clear();
  }
}
