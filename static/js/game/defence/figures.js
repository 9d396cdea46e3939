// What a defence adds to the map, in tiles. The clips' `defence.py` does the same.

import { CHASE, squaredDistance } from "../../scavenge/guards.js";
import { HEADINGS, TICKS_PER_SECOND, TILE } from "../../scavenge/rules.js";
import { SHELTER } from "../../scavenge/tiles.js";
import { figure, foe, middle, shots } from "../figures.js";
import { between } from "../viewpoint.js";
import { Raiders } from "./raiders.js";
import { hasAdvantage, lately } from "./readings.js";

export class Defence {
  #world;
  #art;
  #raiders;

  constructor(world, art) {
    [this.#world, this.#art, this.#raiders] = [world, art, new Raiders(world)];
  }

  /** Call it after each tick. */
  advance() {
    this.#raiders.advance();
  }

  /** What lies under the defenders. `places` are theirs. */
  below(share, places) {
    const raiders = this.#raiders.shown(share).flatMap((raider) => this.#raider(raider));
    return [...this.#trails(), ...this.#shelter(), ...this.#links(places), ...raiders];
  }

  /** `across` is the part of the level that is in view. */
  above(share, places, across) {
    const world = this.#world;
    return [
      ...[...world.teammates, world.own].flatMap((seat) => this.#gear(seat, places[seat.number])),
      ...this.#badges(places[world.seat]),
      ...shots(world.shots, world, this.#art, share),
      ...this.#alarmAtEdge(across),
    ];
  }

  /** No fight may hide where the player is. */
  topmost([x, y]) {
    const { lift, mark } = this.#art.sizes;
    return [figure("arrow", [x, y - lift], mark)];
  }

  #trails() {
    const [world, { zoom }] = [this.#world, this.#art.sizes];
    const cells = new Set(world.teammates.flatMap(({ trail }) => trail));
    return [...cells]
      .filter((cell) => world.level.kinds[cell] !== SHELTER)
      .map((cell) => figure("footprints", middle(cell, world), 0.8 * zoom, 0.6));
  }

  #shelter() {
    const { landmarks, defence, sizes } = this.#art;
    const left = this.#world.teamWorld.shelterHealth / this.#world.rules.shelter_health;
    const [[x, y], roof] = [landmarks.shelter, landmarks.roof];
    const burning = defence.flames.slice(0, Math.floor((1 - left) * (defence.flames.length + 1)));
    return [
      ...burning.map(([dx, dy]) => figure("flame", [x + dx, y + dy], sizes.zoom)),
      this.#gauge("friend-bar", left, [roof[0], roof[1] - 0.5], defence.shelter_bar),
    ];
  }

  /** A dotted line to each ally who gives the player an advantage. */
  #links(places) {
    const [{ own, teammates, rules }, { defence, sizes }] = [this.#world, this.#art];
    const isNear = ({ health, avatar }) =>
      health && squaredDistance(avatar, own.avatar) <= rules.ally_distance ** 2;
    return (hasAdvantage(this.#world) ? teammates.filter(isNear) : []).flatMap(({ number }) => {
      const [from, to] = [places[own.number], places[number]];
      const gaps = Math.round(Math.hypot(to[0] - from[0], to[1] - from[1]) / defence.link_gap);
      return Array.from({ length: gaps - 1 }, (_, dot) =>
        figure("link", between(from, to, (dot + 1) / gaps), defence.link * sizes.zoom),
      );
    });
  }

  #raider(raider) {
    const [{ tick, rules }, { defence, sizes }] = [this.#world, this.#art];
    const [x, y] = raider.place;
    const top = y - defence.raider_bar_lift * sizes.zoom;
    const alarm = figure("alarm", [x, top - 0.35 * sizes.zoom], 0.45 * sizes.zoom);
    return [
      foe("raider", raider, tick, this.#art, raider.place),
      this.#gauge("foe-bar", raider.health / rules.raider_health, [x, top], defence.bar),
      ...(raider.state === CHASE ? [alarm] : []),
    ];
  }

  /** A defender's swing and health, or how soon one that has fallen will get up. */
  #gear({ health, heldFor, recovery, nearAlly, avatar }, [x, y]) {
    const [{ rules }, { defence, sizes }] = [this.#world, this.#art];
    const below = [x, y + defence.defender_bar_drop * sizes.zoom];
    if (!health) return [this.#gauge("dial", 1 - heldFor / rules.fallen_ticks, below, 0.75)];
    const shown = [];
    const [turn, opacity] = (recovery && defence.swing[rules.strike_ticks - recovery]) || [];
    if (opacity) {
      const heading = (avatar.heading + turn + HEADINGS.length) % HEADINGS.length;
      const name = `${rules.double_damage && nearAlly ? "double-" : ""}swing-${heading}`;
      const side = 2 * Math.max(rules.reach / TILE, sizes.zoom);
      shown.push(figure(name, [x, y], side, opacity));
    }
    if (health < rules.health) {
      shown.push(this.#gauge("friend-bar", health / rules.health, below, defence.bar));
    }
    return shown;
  }

  #badges([x, y]) {
    const [{ own, rules }, { defence, sizes }] = [this.#world, this.#art];
    const badge = (sprite, side) =>
      figure(sprite, [x + 0.7 * side * sizes.zoom, y - sizes.zoom], defence.badge * sizes.zoom);
    return [
      ...(own.nearAlly && rules.further_sight ? [badge("eye", -1)] : []),
      ...(own.nearAlly && rules.double_damage ? [badge("double", 1)] : []),
    ];
  }

  /** A shelter that is hit outside a narrow view shows at its edge. */
  #alarmAtEdge([left, right]) {
    const [x, y] = this.#art.landmarks.shelter;
    if ((left <= x && x <= right) || !lately(this.#world, "breach", TICKS_PER_SECOND)) return [];
    const [edge, { zoom }] = [x < left ? left + 0.8 : right - 0.8, this.#art.sizes];
    return [figure("hut", [edge, y], 1.4 * zoom), figure("alarm", [edge, y - zoom], zoom)];
  }

  #gauge(sprite, share, place, size) {
    const { defence, sizes } = this.#art;
    return figure(`${sprite}-${Math.ceil(share * defence.steps)}`, place, size * sizes.zoom);
  }
}
