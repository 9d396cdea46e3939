// One game's state, advanced a tick at a time by the keys that each seat holds.

import { Combat } from "./combat.js";
import { GOALS } from "./goals.js";
import { CARRIED, DELIVERED, LYING } from "./items.js";
import { USE } from "./keys.js";
import { move } from "./movement.js";
import { Rng } from "./rng.js";
import { halfTimeTick, lastTick, scoutingTicks, TILE } from "./rules.js";
import { Seat } from "./seat.js";
import { sightOf } from "./sight.js";
import { blocksWay, CLUTTER, SHELTER } from "./tiles.js";

export class World {
  tick = 0;
  over = false;
  delivered = 0;
  events = [];
  #solid;
  #locked;

  constructor(setup) {
    const { level, rules } = setup;
    Object.assign(this, { setup, level, rules, goal: GOALS[setup.goal] });
    Object.assign(this, this.goal.layOut(setup, new Rng(setup.seed)));
    this.combat = this.goal.guarded ? new Combat(setup, new Rng(setup.seed)) : null;

    this.sight = sightOf(level, rules);
    const length = rules.defenders ?? this.goal.seats ?? 1;
    this.seats = Array.from({ length }, (_, number) => new Seat(number, this, this.sight));
    this.avatar = this.seats[0].avatar;
    this.states = this.items.map(() => LYING);

    this.#solid = level.kinds.map(blocksWay);
    this.#locked = level.kinds.map((kind) => blocksWay(kind) || kind === SHELTER);
  }

  get scouting() {
    return this.tick < scoutingTicks(this.rules);
  }

  get defeated() {
    return this.combat?.health === 0;
  }

  get achieved() {
    if (this.combat) return this.sheltered && !this.defeated;
    if (this.goal.untilRevealed) return this.level.reachable.every((cell) => this.seen.has(cell));
    return this.quota > 0 && this.delivered >= this.quota;
  }

  // Like `avatar`, these are the first seat's, which in most goals is the only one.

  get cell() {
    return this.seats[0].cell;
  }

  get bag() {
    return this.seats[0].bag;
  }

  get load() {
    return this.seats[0].load;
  }

  get heldFor() {
    return this.seats[0].heldFor;
  }

  get visible() {
    return this.seats[0].visible;
  }

  get seen() {
    return this.seats[0].seen;
  }

  get sheltered() {
    return this.seats[0].sheltered;
  }

  get canDeliver() {
    return this.seats[0].canDeliver;
  }

  inSight(place) {
    return this.seats[0].inSight(place);
  }

  withinReach() {
    return this.seats[0].withinReach();
  }

  canTake(index) {
    return this.seats[0].canTake(index);
  }

  /** Takes the keys of each seat, in order. */
  step(...keys) {
    const { seats } = this;
    if (keys.length !== seats.length) {
      throw new Error(`expected the keys of ${seats.length} seats, not of ${keys.length}`);
    }
    if (this.over) return;
    this.advance(keys);
    this.tick++;
    const last = lastTick(this.rules);
    for (const seat of seats) {
      if (this.tick === scoutingTicks(this.rules)) this.log(seat, "go");
      else if (this.tick === halfTimeTick(this.rules)) this.log(seat, "half");
      if (this.tick === last && seat.bag.length && seat.sheltered) this.#deliver(seat);
    }
    this.over = this.tick === last || this.achieved || this.defeated;
  }

  /** FNV-1a over the numbers that make up the state. */
  hash() {
    const mixed = (hash, number) => Math.imul(hash ^ number, 0x01000193);
    return this.numbers().reduce(mixed, 0x811c9dc5) >>> 0;
  }

  copy() {
    const twin = new this.constructor(this.setup);
    twin.restore(this);
    return twin;
  }

  /** Takes on the state of a world of the same setup. Seats and avatars stay in place. */
  restore({ tick, over, delivered, states, events, seats }) {
    if (this.combat) throw new Error("a world with guards cannot be copied");
    Object.assign(this, { tick, over, delivered, states: [...states], events: [...events] });
    for (const seat of this.seats) seat.restore(seats[seat.number]);
  }

  // What follows, up to the private methods, is for subclasses.

  numbers() {
    return [
      this.tick,
      ...this.seats.flatMap((seat) => seat.numbers()),
      this.events.length,
      ...this.items.map((item) => item.cell),
      ...this.states,
      // Whatever else is carried, the first seat has.
      ...this.seats.slice(1).flatMap((seat) => seat.bag),
      ...(this.combat?.numbers() ?? []),
    ];
  }

  advance(keys) {
    const { seats, rules } = this;
    const limit = this.scouting ? rules.scouting_speed : rules.top_speed;
    const using = [];
    for (const seat of seats) {
      const held = keys[seat.number];
      if (!(held & USE)) seat.useSpent = false;
      if (seat.heldFor) {
        seat.heldFor--;
        continue;
      }
      this.walk(seat, held, limit);
      seat.look();
      if (!this.scouting && (this.goal.byTouch || (held & USE && !seat.useSpent))) using.push(seat);
    }
    for (const seat of this.inTurn(using)) this.#use(seat);
    if (this.combat && !this.sheltered) {
      for (const kind of this.combat.step(this.avatar)) this.log(seats[0], kind);
    }
  }

  walk(seat, keys, fastest) {
    const { level, rules, scouting } = this;
    const { avatar } = seat;
    const cluttered = level.kinds[seat.cell] === CLUTTER;
    const limit = cluttered ? Math.min(fastest, rules.clutter_speed) : fastest;
    const solid = scouting ? this.#locked : this.#solid;
    const contact = move(avatar, keys, limit, solid, level.width, rules) || cluttered;
    if (contact && !seat.inContact) this.log(seat, "bump");
    seat.inContact = contact;
    seat.cell = Math.floor(avatar.y / TILE) * level.width + Math.floor(avatar.x / TILE);
  }

  /** The first gets an item that several reach for, so the order is drawn anew each tick. */
  inTurn(seats) {
    if (seats.length < 2) return seats;
    return new Rng(this.setup.seed ^ Math.imul(this.tick, 0x9e3779b1)).shuffled(seats);
  }

  log({ avatar, number }, kind, ...items) {
    this.events.push({ tick: this.tick, kind, x: avatar.x, y: avatar.y, items, seat: number });
  }

  #use(seat) {
    if (seat.canDeliver) {
      this.#deliver(seat);
      this.#hold(seat, this.rules.delivery_ticks);
      return;
    }
    const near = seat.withinReach();
    const index = near.find((candidate) => seat.canTake(candidate));
    if (index !== undefined) {
      this.#take(seat, index);
      this.#hold(seat, this.rules.pickup_ticks);
    } else if (near.length && this.items[near[0]].weight) {
      seat.useSpent = true;
      this.log(seat, "refuse", near[0]);
    }
  }

  #take(seat, index) {
    if (this.items[index].weight) {
      this.states[index] = CARRIED;
      seat.bag = [...seat.bag, index];
      this.log(seat, "pickup", index);
    } else {
      this.states[index] = DELIVERED;
      this.delivered++;
      this.log(seat, "tag", index);
    }
  }

  #deliver(seat) {
    for (const index of seat.bag) this.states[index] = DELIVERED;
    this.delivered += seat.bag.length;
    this.log(seat, "deliver", ...seat.bag);
    seat.bag = [];
  }

  #hold(seat, ticks) {
    seat.useSpent = true;
    seat.heldFor = ticks;
    seat.avatar.speed = 0;
  }
}
