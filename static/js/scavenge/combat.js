// All the guards of a run, their shots, and what these do to the player.

import { UNIT, vector } from "./angles.js";
import { GuardMap } from "./guard_map.js";
import { CHASE, Guard, nearestFirst } from "./guards.js";
import { TILE } from "./rules.js";
import { WALL } from "./tiles.js";

const HIT = (TILE * 2) / 5;

export function firedBy({ x, y, facing }, rules) {
  const [dx, dy] = vector(facing).map((part) => Math.floor((part * rules.shot_speed) / UNIT));
  return { x, y, dx, dy };
}

/** A tick later, without those that met a wall. */
export const flown = (shots, { kinds, width }) =>
  shots
    .map(({ x, y, dx, dy }) => ({ x: x + dx, y: y + dy, dx, dy }))
    .filter(({ x, y }) => kinds[Math.floor(y / TILE) * width + Math.floor(x / TILE)] !== WALL);

export const meets = (shot, { x, y }) => Math.abs(shot.x - x) <= HIT && Math.abs(shot.y - y) <= HIT;

/** Counts its alarm down, and then calls the nearest that are free to its chase. */
export function callAllies(caller, foes, rules) {
  if (!caller.alarm || --caller.alarm || caller.state !== CHASE) return;
  const free = foes.filter((foe) => foe.state !== CHASE);
  for (const foe of nearestFirst(free, caller).slice(0, rules.alert_count))
    foe.chase(caller.target);
}

export class Combat {
  shots = [];
  #level;
  #rules;

  constructor(setup, rng) {
    const { level, rules } = setup;
    [this.#level, this.#rules] = [level, rules];
    this.map = new GuardMap(level);
    this.guards = level.patrol_routes.map((route) => new Guard(route, setup, this.map, rng));
    this.health = rules.health;
  }

  get chasing() {
    return this.guards.some((guard) => guard.state === CHASE);
  }

  numbers() {
    const guards = this.guards.flatMap((guard) => guard.numbers());
    return [this.health, ...guards, ...this.shots.flatMap(({ x, y }) => [x, y])];
  }

  /** Gives the kinds of event that occurred. */
  step(avatar) {
    const incidents = [];
    for (const guard of this.guards) {
      const seen = guard.sees(avatar);
      if (seen && guard.state !== CHASE) incidents.push("spotted");
      if (guard.step(seen ? avatar : null)) this.shots.push(firedBy(guard, this.#rules));
      callAllies(guard, this.guards, this.#rules);
    }
    const flying = flown(this.shots, this.#level);
    this.shots = [];
    for (const shot of flying) {
      if (this.health && meets(shot, avatar)) {
        this.health = Math.max(this.health - this.#rules.shot_damage, 0);
        incidents.push("hit");
      } else {
        this.shots.push(shot);
      }
    }
    return incidents;
  }
}
