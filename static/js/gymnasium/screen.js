// An environment's picture, with a bar above it and a card that can cover it.

import { element } from "../game/dom.js";
import { gettext, interpolate } from "../i18n.js";
import { TICKS_PER_SECOND } from "../scavenge/rules.js";

export class Screen {
  #canvas = element("canvas");
  #caption = element("span", "env-caption");
  #points = element("span", "env-points");
  #progress = element("progress");
  #card = element("div", "env-card");
  #ended = element("p", "env-ended", gettext("This try is over."));

  constructor(container, rules) {
    this.#progress.max = rules.seconds * TICKS_PER_SECOND;
    this.#progress.value = 0;
    this.#progress.setAttribute("aria-label", gettext("Progress"));
    this.#canvas.setAttribute("role", "img");
    this.#canvas.setAttribute("aria-label", gettext("The game"));
    this.#card.setAttribute("aria-live", "polite");
    this.#ended.hidden = true;
    this.root = element(
      "div",
      "env",
      element("div", "env-bar", this.#points, this.#caption, this.#progress),
      element("div", "env-view", this.#canvas, this.#ended, this.#card),
    );
    container.replaceChildren(this.root);
  }

  draw({ image, size: [width, height], at, tick, points, caption, done }) {
    const canvas = this.#canvas;
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height }).classList.toggle("pixelated", height < 170);
    }
    if (image) canvas.getContext("2d").drawImage(image, ...at);
    image?.close();
    this.#caption.textContent = caption;
    this.#points.textContent = interpolate(gettext("Points: %(points)s"), { points });
    this.#progress.value = tick;
    this.#ended.hidden = !done;
  }

  /** Without content, uncovers the picture. Strings become paragraphs. */
  cover(...content) {
    const parts = content.filter(Boolean);
    this.#card.replaceChildren(
      ...parts.map((each) => (typeof each === "string" ? element("p", "", each) : each)),
    );
    return this.#card;
  }

  showQueue(place) {
    if (!place) return this.cover(gettext("The game is starting…"));
    const words = gettext("Many are playing just now. You are number %(place)s in the queue.");
    this.cover(interpolate(words, { place }), gettext("Please keep this page open."));
  }

  /** Resolves to the event once the card's button is pressed. */
  ask(label, ...content) {
    const button = element("button", "primary", label);
    this.cover(...content, button);
    button.focus({ preventScroll: true });
    return new Promise((resolve) => button.addEventListener("click", resolve));
  }

  finish(...content) {
    this.#progress.value = this.#progress.max;
    this.#ended.hidden = true;
    return this.cover(...content);
  }
}
