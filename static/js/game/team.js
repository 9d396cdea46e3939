// How a team shows on the map, in tiles. The clips' `figures.py` does the same.

import { character, figure } from "./figures.js";

// All start on one spot. A teammate is drawn this far aside, and less with each step away from it.
const [ASIDE, ASIDE_UNTIL] = [0.7, 2.5];
// Where each teammate stands, in turn, as a multiple of that.
const ROW = [1, -1, 2, -2, 3];

export class Team {
  #world;
  #art;
  #start;
  #farthest = [];

  constructor(world, art) {
    [this.#world, this.#art, this.#start] = [world, art, world.places(0)[world.seat]];
  }

  /** Where to draw each seat. */
  places(share) {
    return this.#world.places(share).map(([x, y], seat) => {
      if (seat === this.#world.seat) return [x, y];
      const away = Math.hypot(x - this.#start[0], y - this.#start[1]);
      this.#farthest[seat] = Math.max(away, this.#farthest[seat] ?? 0);
      const aside = ASIDE * ROW[seat < this.#world.seat ? seat : seat - 1];
      return [x + aside * Math.max(0, 1 - this.#farthest[seat] / ASIDE_UNTIL), y];
    });
  }

  /** The player's own avatar comes last. `across` is the part of the level that is in view. */
  figures(places, across) {
    const { own, tick, teammates, teamWorld } = this.#world;
    const others = teammates.flatMap((seat) =>
      this.#teammate(seat, teamWorld.tick, places[seat.number], across),
    );
    const mark = teammates.length ? [this.#under("mark", places[own.number])] : [];
    return [...others, ...mark, character(own, tick, this.#art, places[own.number])];
  }

  /** One who is out of a narrow view shows small at its edge. */
  #teammate(seat, tick, [x, y], [left, right]) {
    const { sizes } = this.#art;
    if (x < left || x > right) {
      const atEdge = [x < left ? left + 0.45 : right - 0.45, y];
      const parts = [this.#under("glow", atEdge), character(seat, tick, this.#art, atEdge)];
      return parts.map((part) => ({ ...part, size: part.size * 0.65, opacity: 0.85 }));
    }
    const carried = seat.bag.map((index, number) => {
      const along = (number - (seat.bag.length - 1) / 2) * sizes.carried;
      const { kind } = this.#world.items[index];
      return figure(kind, [x + along, y - sizes.carried_lift], sizes.carried);
    });
    return [this.#under("glow", [x, y]), character(seat, tick, this.#art, [x, y]), ...carried];
  }

  #under(sprite, [x, y]) {
    const { lift, mark } = this.#art.sizes;
    return figure(sprite, [x, y - lift], mark);
  }
}
