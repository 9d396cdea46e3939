// A seat that can strike, be hit and fall. One that has fallen lies until `heldFor` runs out.

import { Seat } from "../seat.js";

export class Defender extends Seat {
  /** Ticks until it can strike again. */
  recovery = 0;
  nearAlly = false;
  /** The cells that it last entered, oldest first. Empty unless the rules have trails. */
  trail = [];

  constructor(number, world, sight) {
    super(number, world, sight);
    this.health = world.rules.health;
  }

  numbers() {
    const own = [this.health, this.recovery, this.nearAlly, this.visible.size];
    return [...super.numbers(), ...own, ...this.trail];
  }

  restore(other) {
    super.restore(other);
    const { health, recovery, nearAlly, trail } = other;
    Object.assign(this, { health, recovery, nearAlly, trail });
  }
}
