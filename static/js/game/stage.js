// The map. From the bottom up: scenery, cones, fog, items, raiders, the characters, guards, effects.

import { Defence } from "./defence/figures.js";
import { defends } from "./defence/readings.js";
import { element } from "./dom.js";
import * as figures from "./figures.js";
import { Fog } from "./fog.js";
import { Team } from "./team.js";
import { Threats } from "./threats.js";

export class Stage {
  canvas = element("canvas", "game-map");
  view = element("div", "game-view", this.canvas);
  /** The whole level, small. The stylesheet shows it where the view is too narrow for the level. */
  overview = element("canvas", "game-overview");
  #context = this.canvas.getContext("2d", { alpha: false });
  #calm = matchMedia("(prefers-reduced-motion: reduce)");
  #world;
  #art;
  #sprites;
  #pointers;
  #fog;
  #threats;
  #team;
  #defence;
  #share = 1;

  constructor(world, art, sprites, pointers) {
    [this.#world, this.#art, this.#sprites, this.#pointers] = [world, art, sprites, pointers];
    this.#fog = new Fog(world, art);
    this.#threats = new Threats(world, art);
    this.#team = new Team(world, art);
    if (defends(world)) this.#defence = new Defence(world, art);
    for (const part of [this.view, this.overview]) part.setAttribute("aria-hidden", "true");
    new ResizeObserver(() => this.draw(this.#share)).observe(this.view);
  }

  /** Call it after each tick. */
  advance() {
    this.#fog.advance();
    this.#threats.advance();
    this.#defence?.advance();
  }

  /** Draws the moment that lies this share of the way from the tick before to the latest. */
  draw(share) {
    this.#share = share;
    if (!this.#fitPixels()) return;
    const [world, art, { width, height }] = [this.#world, this.#art, this.canvas];
    const places = this.#team.places(share);
    const avatar = places[world.seat];
    const inView = this.#follow(avatar[0]);

    this.#context.drawImage(this.#sprites.bitmap("scenery", width, height), 0, 0);
    this.#shine(this.#threats.cones(share));
    this.#fog.paint(share);
    this.#context.drawImage(this.#fog.canvas, 0, 0, width, height);
    for (const layer of [figures.highlight, figures.lying, figures.stash, figures.gates]) {
      this.#stamp(layer(world, art));
    }
    this.#stamp(this.#defence?.below(share, places) ?? []);
    this.#stamp([...this.#team.figures(places, inView), ...this.#threats.figures(share, avatar)]);
    this.#stamp(this.#defence?.above(share, places, inView) ?? []);
    if (!world.over) {
      const [now, calm] = [world.tick - 1 + share, this.#calm.matches];
      this.#stamp(figures.effects(world, art, places, now, calm));
      this.#stamp(figures.pointers(this.#pointers(world), art, calm ? 0 : now));
    }
    this.#stamp(this.#defence?.topmost(avatar) ?? []);
    this.#drawOverview(places);
  }

  /**
   * Centres the map or, where it is wider than the view, keeps the avatar in the middle.
   * Gives the edges of the view, in tiles.
   */
  #follow(x) {
    const [room, width] = [this.view.clientWidth, this.canvas.clientWidth];
    const tile = width / this.#world.level.width;
    const following = Math.min(0, Math.max(room - width, room / 2 - x * tile));
    const left = width <= room ? (room - width) / 2 : following;
    this.canvas.style.translate = `${Math.round(left * devicePixelRatio) / devicePixelRatio}px`;
    return [-left / tile, (room - left) / tile];
  }

  #drawOverview(places) {
    const { overview, canvas } = this;
    const width = Math.round(overview.clientWidth * devicePixelRatio);
    if (!width) return;
    const height = Math.round((width * canvas.height) / canvas.width);
    if (width !== overview.width || height !== overview.height) {
      Object.assign(overview, { width, height });
    }
    const context = overview.getContext("2d");
    const tile = width / this.#world.level.width;
    context.drawImage(canvas, 0, 0, width, height);
    const dot = ([x, y], radius, colour) => {
      context.fillStyle = colour;
      context.beginPath();
      context.arc(x * tile, y * tile, radius * devicePixelRatio, 0, 2 * Math.PI);
      context.fill();
    };
    const { teammates, seat } = this.#world;
    for (const { number } of teammates) dot(places[number], 3, this.#art.looks[number].colour);
    if (teammates.length) dot(places[seat], 5.5, "white");
    dot(places[seat], 4, this.#art.looks[seat].colour);
  }

  /** Checked every frame, as a move to another screen changes the ratio but not the layout. */
  #fitPixels() {
    const { canvas } = this;
    const { level } = this.#world;
    const width = Math.round(canvas.getBoundingClientRect().width * devicePixelRatio);
    const height = Math.round((width * level.height) / level.width);
    if (height && (width !== canvas.width || height !== canvas.height)) {
      Object.assign(canvas, { width, height });
      this.#sprites.forgetBitmaps();
    }
    return height > 0;
  }

  #shine(cones) {
    const [context, tile] = [this.#context, this.canvas.width / this.#world.level.width];
    for (const { outline, colour } of cones) {
      context.beginPath();
      for (const [x, y] of outline) context.lineTo(x * tile, y * tile);
      context.closePath();
      Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: tile / 26 });
      context.globalAlpha = this.#art.guards.opacity;
      context.fill();
      context.globalAlpha = 1;
      context.stroke();
    }
  }

  #stamp(shown) {
    const tile = this.canvas.width / this.#world.level.width;
    for (const { sprite, x, y, size, opacity, largest = size } of shown) {
      const side = Math.ceil(size * tile);
      const [left, top] = [x, y].map((centre) => Math.round(centre * tile - side / 2));
      const bitmap = this.#sprites.bitmap(sprite, Math.ceil(largest * tile));
      this.#context.globalAlpha = opacity;
      this.#context.drawImage(bitmap, left, top, side, side);
    }
    this.#context.globalAlpha = 1;
  }
}
