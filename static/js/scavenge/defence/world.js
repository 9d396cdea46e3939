// The world of `defend`. docs/defend.md gives the rules.

import { callAllies, firedBy, flown, meets } from "../combat.js";
import { GuardMap } from "../guard_map.js";
import { nearest, squaredDistance } from "../guards.js";
import { USE } from "../keys.js";
import { Rng } from "../rng.js";
import { HEADINGS, TILE } from "../rules.js";
import { Sight } from "../sight.js";
import { SHELTER } from "../tiles.js";
import { World } from "../world.js";
import { Defender } from "./defender.js";
import { arrivals, Raider } from "./raiders.js";

const UNDERFOOT = TILE / 2;

export class DefenceWorld extends World {
  arrived = 0;
  /** The latest to have begun, counted from 1. */
  wave = 0;
  raiders = [];
  shots = [];
  #farSight;

  constructor(setup) {
    super(setup);
    const { level, rules } = setup;
    const more = rules.further_sight * rules.further_tiles;
    const ranges = {
      sight_range: rules.sight_range + more,
      sight_around: rules.sight_around + more,
    };
    this.#farSight = new Sight(level, { ...rules, ...ranges });
    this.map = new GuardMap(level);
    this.seats = this.seats.map(({ number }) => new Defender(number, this, this.sight));
    this.avatar = this.seats[0].avatar;
    this.arrivals = arrivals(setup, new Rng(setup.seed));
    this.shelterHealth = rules.shelter_health;
    this.#look();
  }

  get downed() {
    return this.arrived - this.raiders.length;
  }

  get achieved() {
    return this.downed > 0 && this.downed === this.arrivals.length && !this.defeated;
  }

  get defeated() {
    return this.shelterHealth === 0;
  }

  restore(other) {
    super.restore(other);
    const { arrived, wave, shelterHealth, shots, raiders } = other;
    Object.assign(this, { arrived, wave, shelterHealth, shots: [...shots] });
    this.raiders = raiders.map((raider) => raider.copy());
  }

  numbers() {
    const raiders = this.raiders.flatMap((raider) => raider.numbers());
    const shots = this.shots.flatMap(({ x, y }) => [x, y]);
    return [...super.numbers(), this.shelterHealth, this.arrived, ...raiders, ...shots];
  }

  advance(keys) {
    const { seats, rules } = this;
    for (const defender of seats) this.#move(defender, keys[defender.number]);
    this.#look();
    const able = seats.filter(({ health, recovery }) => health && !recovery);
    for (const each of this.inTurn(able.filter(({ number }) => keys[number] & USE))) {
      this.#strike(each);
    }
    this.#arrive();
    const standing = seats.filter(({ health }) => health).map(({ avatar }) => avatar);
    for (const raider of this.raiders) {
      if (raider.step(raider.nearestSeen(standing))) this.shots.push(firedBy(raider, rules));
      callAllies(raider, this.raiders, rules);
    }
    this.shots = flown(this.shots, this.level).filter((shot) => !this.#lands(shot));
  }

  /** Whether a strike of that defender would reach that raider now. */
  canStrike(defender, raider) {
    const { avatar } = defender;
    const [dx, dy] = [raider.x - avatar.x, raider.y - avatar.y];
    const [[aheadX, aheadY], distance] = [HEADINGS[avatar.heading], dx * dx + dy * dy];
    return (
      distance <= UNDERFOOT ** 2 ||
      (distance <= this.rules.reach ** 2 &&
        dx * aheadX + dy * aheadY >= 0 &&
        defender.inSight(raider))
    );
  }

  #move(defender, keys) {
    const { rules } = this;
    if (defender.heldFor) {
      if (!--defender.heldFor) defender.health = rules.health;
      return;
    }
    this.walk(defender, keys, defender.recovery ? rules.striking_speed : rules.top_speed);
    defender.recovery = Math.max(defender.recovery - 1, 0);
    if (rules.trails && defender.trail.at(-1) !== defender.cell) {
      defender.trail = [...defender.trail, defender.cell].slice(-rules.trail_tiles);
    }
  }

  #look() {
    const standing = this.seats.filter(({ health }) => health);
    for (const defender of this.seats) {
      const isNear = (other) =>
        other !== defender &&
        squaredDistance(other.avatar, defender.avatar) <= this.rules.ally_distance ** 2;
      defender.nearAlly = defender.health > 0 && standing.some(isNear);
      const sight = defender.nearAlly ? this.#farSight : this.sight;
      defender.visible = sight.visible(defender.cell, defender.avatar.heading);
    }
  }

  #strike(defender) {
    defender.recovery = this.rules.strike_ticks;
    const withinReach = this.raiders.filter((each) => this.canStrike(defender, each));
    const raider = nearest(withinReach, defender.avatar);
    if (!raider) return;
    raider.health -= this.rules.double_damage && defender.nearAlly ? 2 : 1;
    if (raider.health > 0) raider.provoke(defender.cell);
    else this.raiders.splice(this.raiders.indexOf(raider), 1);
    this.#logAt(raider, raider.health > 0 ? "strike" : "down", [defender]);
  }

  #arrive() {
    while (this.arrivals[this.arrived]?.tick <= this.tick) {
      const arrival = this.arrivals[this.arrived];
      if (arrival.wave > this.wave) {
        this.wave = arrival.wave;
        for (const defender of this.seats) {
          if (defender.health) defender.health = this.rules.health;
          this.log(defender, "wave");
        }
      }
      this.raiders.push(new Raider(this.arrived++, arrival, this.setup, this.map));
    }
  }

  #lands(shot) {
    const { rules } = this;
    if (this.level.kinds[this.map.cellAt(shot.x, shot.y)] === SHELTER) {
      if (this.shelterHealth) {
        this.shelterHealth--;
        this.#logAt(shot, "breach", this.seats);
      }
      return true;
    }
    const [defender] = this.inTurn(this.seats.filter((s) => s.health && meets(shot, s.avatar)));
    if (!defender) return false;
    defender.health = Math.max(defender.health - rules.shot_damage, 0);
    this.log(defender, "hit");
    if (!defender.health) {
      [defender.heldFor, defender.avatar.speed, defender.recovery] = [rules.fallen_ticks, 0, 0];
      this.log(defender, "fall");
    }
    return true;
  }

  #logAt({ x, y }, kind, defenders) {
    for (const { number } of defenders) {
      this.events.push({ tick: this.tick, kind, x, y, items: [], seat: number });
    }
  }
}
