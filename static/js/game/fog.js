// The night over what is not in sight: one pixel a tile, eased over time, smoothed by scaling.

export class Fog {
  #world;
  #look;
  #before;
  #cover;
  #context;
  #pixels;

  constructor(world, art) {
    const { width, height, kinds } = world.level;
    this.#world = world;
    this.#look = art.fog;
    this.#cover = kinds.map((_, cell) => this.#wanted(cell));
    this.#before = this.#cover;
    this.canvas = Object.assign(document.createElement("canvas"), { width, height });
    this.#context = this.canvas.getContext("2d", { willReadFrequently: true });
    this.#context.fillStyle = art.colours.night;
    this.#context.fillRect(0, 0, width, height);
    this.#pixels = this.#context.getImageData(0, 0, width, height);
  }

  advance() {
    const { fade } = this.#look;
    this.#before = this.#cover;
    this.#cover = this.#before.map((cover, cell) =>
      Math.max(cover - fade, Math.min(cover + fade, this.#wanted(cell))),
    );
  }

  /** Brings `canvas` to a moment between the last two ticks. */
  paint(share) {
    const faded = Math.max(0, share);
    this.#before.forEach((before, cell) => {
      this.#pixels.data[cell * 4 + 3] = 255 * (before + (this.#cover[cell] - before) * faded);
    });
    this.#context.putImageData(this.#pixels, 0, 0);
  }

  #wanted(cell) {
    if (this.#world.visible.has(cell)) return 0;
    return this.#world.seen.has(cell) ? this.#look.remembered : 1;
  }
}
