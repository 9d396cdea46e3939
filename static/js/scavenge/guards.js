// Guards and raiders, as a statechart: patrol, chase and shoot, return. See `scavenge/guards.py`.

import { inCone, turned, UNIT, vector } from "./angles.js";
import { centre } from "./cells.js";
import { TICKS_PER_SECOND, TILE } from "./rules.js";

export const [PATROL, CHASE, RETURN] = [0, 1, 2];

const TOUCH = (TILE * 3) / 4;
const STAND_OFF = 2 * TILE;
const TURN = 6;
const LOADED = 60 * TICKS_PER_SECOND;

export const squaredDistance = (one, other) => (one.x - other.x) ** 2 + (one.y - other.y) ** 2;

export const nearestFirst = (places, from) =>
  [...places].sort((one, other) => squaredDistance(one, from) - squaredDistance(other, from));

export const nearest = (places, from) => nearestFirst(places, from)[0];

/** The chase and the return. A subclass says in `doDuty` what it does on patrol. */
export class Foe {
  state = PATROL;
  facing = 0;
  alarm = 0;
  walking = false;
  wait = 0;
  charge = 0;

  constructor(cell, post, { level, rules }, map) {
    Object.assign(this, { level, rules, map, post, target: post, next: cell });
    [this.x, this.y] = centre(cell, level.width);
  }

  numbers() {
    const timers = [this.wait, this.charge, this.alarm];
    return [this.x, this.y, this.facing, this.state, this.target, ...timers];
  }

  sees(place) {
    const [dx, dy] = [place.x - this.x, place.y - this.y];
    const distance = dx * dx + dy * dy;
    return (
      distance <= TOUCH ** 2 ||
      (distance <= this.rules.guard_sight ** 2 &&
        inCone(this.facing, this.rules.guard_angle, dx, dy) &&
        this.map.clearShare(this.x, this.y, dx, dy) === 1)
    );
  }

  /** Whether the middle of its cone falls on any of these cells. */
  shinesOn(cells) {
    for (let reach = TILE; reach <= this.rules.guard_sight; reach += TILE) {
      const [dx, dy] = vector(this.facing).map((part) => Math.floor((part * reach) / UNIT));
      if (cells.has(this.map.cellAt(this.x + dx, this.y + dy))) {
        return this.map.clearShare(this.x, this.y, dx, dy) === 1;
      }
    }
    return false;
  }

  nearestSeen(places) {
    const seen = places.filter((place) => this.sees(place));
    return nearest(seen, this);
  }

  /** One tick, with that player in sight or with none. Says whether it fires. */
  step(seen) {
    if (seen) {
      this.provoke(this.map.cellAt(seen.x, seen.y));
      return this.attack(seen);
    }
    if (this.state !== CHASE) return this.doDuty();
    this.search();
    return false;
  }

  /** Begins a chase of its own, to which it will call its allies. */
  provoke(cell) {
    if (this.state !== CHASE) this.alarm = this.rules.alert_ticks + 1;
    this.chase(cell);
  }

  chase(cell) {
    if (this.state !== CHASE) [this.state, this.charge] = [CHASE, 0];
    [this.target, this.wait] = [cell, this.rules.search_ticks];
  }

  /** Says whether it fires. */
  attack(place) {
    const [dx, dy] = [place.x - this.x, place.y - this.y];
    this.facing = turned(this.facing, dx, dy, 2 * TURN);
    this.walking = dx * dx + dy * dy > STAND_OFF ** 2 && this.walk(2 * this.rules.guard_speed);
    const charge = this.charge + this.rules.guard_fire_rate;
    this.charge = charge % LOADED;
    return charge >= LOADED;
  }

  search() {
    if (this.march(2)) return;
    if (this.wait) {
      this.wait--;
      this.facing = (this.facing + TURN) % 360;
    } else {
      [this.state, this.target] = [RETURN, this.post];
    }
  }

  march(haste) {
    this.walking = this.walk(haste * this.rules.guard_speed);
    this.face(this.next, haste * TURN);
    return this.walking;
  }

  face(cell, most) {
    const [x, y] = centre(cell, this.level.width);
    this.facing = turned(this.facing, x - this.x, y - this.y, most);
  }

  walk(speed) {
    let left = speed;
    while (left) {
      const [x, y] = centre(this.next, this.level.width);
      if (x === this.x && y === this.y) {
        const here = this.next;
        this.next = this.map.nextCell(here, this.target);
        if (here === this.next) break;
        continue;
      }
      const [dx, dy] = [x - this.x, y - this.y].map((way) => Math.max(-left, Math.min(left, way)));
      [this.x, this.y, left] = [this.x + dx, this.y + dy, left - Math.abs(dx + dy)];
    }
    return left < speed;
  }
}

export class Guard extends Foe {
  #rng;
  #ends;
  #end;

  constructor(route, setup, map, rng) {
    const [ends, cell, end] = [
      [route[0], route.at(-1)],
      route[rng.below(route.length)],
      rng.below(2),
    ];
    super(cell, ends[end], setup, map);
    [this.#rng, this.#ends, this.#end] = [rng, ends, end];
    this.facing = (route[1] - route[0] === 1 ? 0 : 90) + (end ? 0 : 180);
  }

  doDuty() {
    if (this.wait) {
      this.wait--;
      this.face(this.target, TURN);
    } else if (!this.march(1)) {
      [this.state, this.#end] = [PATROL, 1 - this.#end];
      this.target = this.post = this.#ends[this.#end];
      this.wait = TICKS_PER_SECOND + this.#rng.below(TICKS_PER_SECOND);
    }
    return false;
  }
}
