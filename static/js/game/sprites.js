// The art arrives as SVG, and is rasterised at the size of the screen's own pixels.

// By their SVG. Reading them all takes a slow device seconds, so a page does it once.
const drawings = new Map();

export async function loadSprites(art) {
  const loaded = Object.entries({ ...art.sprites, scenery: art.scenery }).map(
    async ([name, svg]) => [name, await (drawings.get(svg) ?? load(name, svg))],
  );
  return new Sprites(new Map(await Promise.all(loaded)));
}

async function load(name, svg) {
  const image = new Image();
  await new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = () => reject(new Error(`the drawing ${name} did not load`));
    image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  });
  if (name !== "scenery") drawings.set(svg, image);
  return image;
}

class Sprites {
  #images;
  #bitmaps = new Map();

  constructor(images) {
    this.#images = images;
  }

  /** An image for the page. Without a label it is decoration. */
  icon(name, label = "") {
    const image = this.#images.get(name).cloneNode();
    return Object.assign(image, { className: "game-icon", alt: label, title: label });
  }

  bitmap(name, width, height = width) {
    const key = `${name} ${width}`;
    if (!this.#bitmaps.has(key)) {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      canvas.getContext("2d").drawImage(this.#images.get(name), 0, 0, width, height);
      this.#bitmaps.set(key, canvas);
    }
    return this.#bitmaps.get(key);
  }

  forgetBitmaps() {
    this.#bitmaps.clear();
  }
}
