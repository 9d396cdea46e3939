// What every device shares: turning presses and releases into the five keys, once a tick.

import { DOWN, LEFT, RIGHT, UP, USE } from "../../scavenge/keys.js";

// Of the stick's tilt. Above sin 22.5°, so that straight lines are easier to hold than diagonals.
const LEAST_SHARE = 0.45;

export class Presses {
  #held = new Map();
  #tapped = 0;
  #last = 0;
  #onPress;

  constructor(onPress) {
    this.#onPress = onPress;
  }

  /** `control` names a key, a button or a stick. With no keys, it is let go. */
  hold(control, keys) {
    const fresh = keys & ~this.#held.get(control);
    this.#held.set(control, keys);
    this.#tapped |= fresh;
    if (fresh) this.#onPress();
  }

  /** Whether a direction has been pressed since the last `read`. */
  get fresh() {
    return Boolean(this.#tapped & ~USE);
  }

  releaseAll() {
    this.#held.clear();
  }

  /** The press that starts or resumes the game must not also pick something up. */
  forgetUse() {
    this.#tapped = 0;
    for (const [control, keys] of this.#held) this.#held.set(control, keys & ~USE);
  }

  /** The keys held now, and those tapped since the last call. */
  read() {
    let keys = this.#tapped;
    for (const held of this.#held.values()) keys |= held;
    // The engine needs a tick without the use key between two presses, so a quick second one waits.
    this.#tapped &= this.#last & USE;
    this.#last = keys & ~this.#tapped;
    return this.#last;
  }
}

/** The direction keys for a stick's tilt, which is 1 at its rim. */
export function keysToward(x, y, deadZone) {
  const tilt = Math.hypot(x, y);
  if (tilt < deadZone) return 0;
  const along = (part, less, more) => {
    if (Math.abs(part) < tilt * LEAST_SHARE) return 0;
    return part < 0 ? less : more;
  };
  return along(x, LEFT, RIGHT) | along(y, UP, DOWN);
}
