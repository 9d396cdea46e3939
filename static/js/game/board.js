// A world on the page: its HUD, its map and its sound. Playing, learning and watching all use one.

import { newWorld } from "../scavenge/versions.js";
import { element } from "./dom.js";
import { Hud } from "./hud.js";
import { Sound } from "./sound.js";
import { Stage } from "./stage.js";
import { Viewpoint } from "./viewpoint.js";

// An upright phone shows about this many tiles across. On a wider level its view follows the avatar.
const CLOSE_COLUMNS = 20;

export class Board {
  #hud;
  #stage;
  #silent;

  /**
   * `guide` says what to tell the player: `hint(world, device)`, `pointers(world)` for the places
   * to point at, and optionally `parts` that take the place of the clock and the score.
   * It shows a new world of `setup` from `seat`, or else the viewpoint that it is given as `world`.
   */
  constructor(container, { setup, seat, world, art, sprites, guide, silent = false }) {
    world ??= new Viewpoint(newWorld(setup), seat);
    const game = element("div", "game");
    Object.assign(this, { world, game, art, sprites, sound: new Sound(sprites) });
    this.#silent = silent;
    const hint = () => guide.hint(world, game.dataset.device ?? "keyboard");
    this.#hud = new Hud(world, art, sprites, { hint, parts: guide.parts });
    this.#stage = new Stage(world, art, sprites, guide.pointers);
    if (!silent) this.#hud.strip.append(this.sound.toggle);

    const columns = world.level.width / art.sizes.zoom;
    game.append(this.#hud.strip, this.#stage.view, this.#stage.overview, this.#hud.hint);
    game.tabIndex = -1;
    game.classList.toggle("game-wide", columns > CLOSE_COLUMNS);
    game.style.setProperty("--screens", columns / CLOSE_COLUMNS);
    game.style.setProperty("--shape", world.level.width / world.level.height);
    for (const [name, colour] of Object.entries(art.colours)) {
      game.style.setProperty(`--game-${name}`, colour);
    }
    container.append(game);
    fitBelowPageTop(game);
  }

  /** Takes the keys of each seat, in order. */
  step(...keys) {
    this.world.step(...keys);
    this.advance();
  }

  /** Follows a tick of a world that is stepped elsewhere. */
  advance() {
    this.#stage.advance();
    if (!this.#silent) this.sound.advance(this.world);
  }

  draw(share) {
    this.#stage.draw(share);
    this.#hud.update();
  }

  remove() {
    this.sound.close();
    this.game.remove();
  }
}

/** The stylesheet fits the game into the height that the page above it leaves. */
function fitBelowPageTop(game) {
  const observer = new ResizeObserver(() => {
    if (!game.isConnected) return observer.disconnect();
    const above = game.parentElement.getBoundingClientRect().top + window.scrollY;
    requestAnimationFrame(() => game.style.setProperty("--above", `${above}px`));
  });
  observer.observe(document.documentElement);
}
