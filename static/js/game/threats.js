// Guards, what they see, and their shots, in tiles. The clips' `threats.py` does the same.

import { UNIT, vector } from "../scavenge/angles.js";
import { TILE } from "../scavenge/rules.js";
import { THICKET } from "../scavenge/tiles.js";
import { figure, foe, shots } from "./figures.js";

export const hidden = (world) => world.level.kinds[world.cell] === THICKET;

/** Follows the guards from tick to tick, so that they can be shown between two. */
export class Threats {
  #world;
  #art;
  #from;
  #to;

  constructor(world, art) {
    [this.#world, this.#art] = [world, art];
    this.advance();
    this.advance();
  }

  advance() {
    const guards = this.#world.combat?.guards ?? [];
    [this.#from, this.#to] = [this.#to, guards.map(({ x, y }) => [x, y])];
  }

  cones(share) {
    const [world, { cones }] = [this.#world, this.#art.guards];
    const lit = (guard) => world.inSight(guard) || guard.shinesOn(world.visible);
    return this.#guards(share, lit).map((guard) => ({
      outline: this.#outline(guard),
      colour: cones[guard.state],
    }));
  }

  figures(share, [x, y]) {
    const [world, { sizes }] = [this.#world, this.#art];
    const guards = this.#guards(share, (guard) => world.inSight(guard));
    return [
      ...(hidden(world) ? [figure("leaves", [x, y - 0.2], sizes.character)] : []),
      ...guards.flatMap((guard) => this.#dressed(guard)),
      ...shots(world.combat?.shots ?? [], world, this.#art, share),
    ];
  }

  #guards(share, shown) {
    return (this.#world.combat?.guards ?? []).flatMap((guard, number) => {
      const [from, to] = [this.#from[number], this.#to[number]];
      const [x, y] = from.map((start, axis) => start + (to[axis] - start) * share);
      return shown(guard) ? [{ ...guard, x, y }] : [];
    });
  }

  #dressed(guard) {
    const body = foe("guard", guard, this.#world.tick, this.#art, [guard.x, guard.y].map(inTiles));
    const { x, y, size } = body;
    const badge = this.#art.guards.badges[guard.state];
    const above = badge ? [figure(badge, [x, y - 0.65 * size], 0.55 * size)] : [];
    return [body, ...above];
  }

  #outline({ x, y, facing }) {
    const { rules, combat } = this.#world;
    const [half, step] = [Math.floor(rules.guard_angle / 2), this.#art.guards.ray_degrees];
    const points = [[x, y]];
    for (let turn = -half; turn < half + step; turn += step) {
      const degrees = (facing + Math.min(turn, half) + 360) % 360;
      const [dx, dy] = vector(degrees).map((part) => (part * rules.guard_sight) / UNIT);
      const share = combat.map.clearShare(x, y, dx, dy);
      points.push([x + dx * share, y + dy * share]);
    }
    return points.map((point) => point.map(inTiles));
  }
}

const inTiles = (units) => units / TILE;
