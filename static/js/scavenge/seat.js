// One player's part of a world: an avatar, a bag, and what they have seen.

import { beside, centre } from "./cells.js";
import { LYING } from "./items.js";
import { HEADINGS, TILE } from "./rules.js";
import { SHELTER } from "./tiles.js";

export class Seat {
  bag = [];
  heldFor = 0;
  useSpent = false;
  inContact = false;
  #world;
  #sight;

  constructor(number, world, sight) {
    const { level } = world;
    [this.number, this.#world, this.#sight] = [number, world, sight];
    // Every seat starts on the same spot, so that none has an advantage.
    const [x, y] = centre(level.start, level.width);
    this.avatar = { x, y, heading: 4, speed: 0 };
    this.cell = level.start;
    this.seen = new Set(level.known_at_start);
    this.look();
  }

  get load() {
    return this.bag.reduce((sum, index) => sum + this.#world.items[index].weight, 0);
  }

  get sheltered() {
    return this.#world.level.kinds[this.cell] === SHELTER;
  }

  /** Whether the use key would empty the bag here. */
  get canDeliver() {
    const { kinds, width } = this.#world.level;
    return this.bag.length > 0 && beside(this.cell, width).some((cell) => kinds[cell] === SHELTER);
  }

  inSight({ x, y }) {
    return this.visible.has(Math.floor(y / TILE) * this.#world.level.width + Math.floor(x / TILE));
  }

  /** Indices of the lying items that are ahead or underfoot, nearest first. */
  withinReach() {
    const { items, states, level, rules } = this.#world;
    const [aheadX, aheadY] = HEADINGS[this.avatar.heading];
    const found = [];
    items.forEach((item, index) => {
      if (states[index] !== LYING || !this.visible.has(item.cell)) return;
      const [x, y] = centre(item.cell, level.width);
      const [dx, dy] = [x - this.avatar.x, y - this.avatar.y];
      const distance = dx * dx + dy * dy;
      const facing = item.cell === this.cell || dx * aheadX + dy * aheadY >= 0;
      if (facing && distance <= rules.reach ** 2) found.push({ distance, index });
    });
    return found.sort((one, other) => one.distance - other.distance).map(({ index }) => index);
  }

  /** Whether an item is wanted and fits in the bag. */
  canTake(index) {
    const { items, wanted, rules } = this.#world;
    const { kind, weight } = items[index];
    return wanted.includes(kind) && weight <= rules.bag_weight - this.load;
  }

  look() {
    const visible = this.#sight.visible(this.cell, this.avatar.heading);
    if (visible === this.visible) return;
    this.visible = visible;
    for (const cell of visible) this.seen.add(cell);
  }

  numbers() {
    const { x, y, heading, speed } = this.avatar;
    return [x, y, heading, speed, this.heldFor, this.useSpent, this.inContact, this.seen.size];
  }

  restore({ avatar, seen, cell, bag, heldFor, visible, useSpent, inContact }) {
    Object.assign(this.avatar, avatar);
    Object.assign(this, { seen: new Set(seen), cell, bag, heldFor, visible, useSpent, inContact });
  }
}
