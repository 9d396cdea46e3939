// A world as one seat's screen shows it. It reads like a world with that seat alone, so the HUD,
// the hints and the map need not ask whose it is.

import { TILE } from "../scavenge/rules.js";

const OF_THE_WORLD = [
  ...["setup", "level", "rules", "goal", "items", "wanted", "quota", "combat"],
  ...["tick", "over", "scouting", "states", "delivered", "achieved", "defeated"],
  ...["raiders", "shots", "wave", "arrivals", "arrived"],
];
const OF_THE_SEAT = ["avatar", "cell", "bag", "load", "visible", "seen", "sheltered", "canDeliver"];
const SHARED = new Set(["pickup", "deliver", "strike", "down", "fall"]);

export const placeOf = ({ avatar }) => [avatar.x / TILE, avatar.y / TILE];

export const between = (from, to, share) =>
  from.map((start, axis) => start + (to[axis] - start) * share);

/** Of a teammate's events, only these show. */
export const isShared = ({ kind }) => SHARED.has(kind);

export class Viewpoint {
  #from;
  #to;

  constructor(world, seat = 0) {
    Object.assign(this, { world, seat, own: world.seats[seat] });
    this.#from = this.#to = world.seats.map(placeOf);
  }

  /** The world from which the teammates and the team's haul are shown. */
  get teamWorld() {
    return this.world;
  }

  get teammates() {
    return this.teamWorld.seats.filter(({ number }) => number !== this.seat);
  }

  /** What to play effects and sounds for. It only ever grows. */
  get events() {
    return this.world.events.filter((event) => event.seat === this.seat || isShared(event));
  }

  /** Takes the keys of each seat, in order. */
  step(...keys) {
    this.world.step(...keys);
    [this.#from, this.#to] = [this.#to, this.world.seats.map(placeOf)];
  }

  /** Each seat's, in tiles, this share of the way from the tick before to the latest. */
  places(share) {
    return this.#from.map((from, seat) => between(from, this.#to[seat], share));
  }

  hash() {
    return this.world.hash();
  }

  inSight(place) {
    return this.own.inSight(place);
  }

  withinReach() {
    return this.own.withinReach();
  }

  canTake(index) {
    return this.own.canTake(index);
  }
}

for (const [source, names] of Object.entries({ world: OF_THE_WORLD, own: OF_THE_SEAT })) {
  for (const name of names) {
    Object.defineProperty(Viewpoint.prototype, name, {
      get() {
        return this[source][name];
      },
    });
  }
}
