// The keys and the buttons. Both say which of the server's controls is meant.

import { element } from "../game/dom.js";
import { keyName } from "../typing.js";

const SIGNS = { left: "←", up: "↑", down: "↓", right: "→", space: "␣", enter: "↵" };
const ARROWS = Object.keys(SIGNS).slice(0, 4);
const NAMES = { " ": "space" };
// As a button's key, a control that has none.
const NO_KEY = "space";
const CHORD_MS = 80;

function keyOf(event) {
  // On some layouts, the digits need Shift.
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  return digit ?? NAMES[event.key] ?? keyName(event).replace("arrow", "");
}

export class Controls {
  #controls;
  #realTime;
  #choose;
  #buttons = new Map();
  #held = [];
  #chosen = -1;
  #active = false;
  #proposed = null;
  #timer = null;
  /** In turns, a key that is held repeats only as fast as the pictures come back. */
  awaitsPicture = false;

  constructor(controls, realTime, choose, signal) {
    const taken = controls.some(({ keys }) => keys.includes(NO_KEY));
    const ofRest = realTime ? [] : [taken ? "#" : NO_KEY];
    this.#controls = controls.map(({ label, keys }, index) => ({
      label,
      index,
      keys: keys.length ? keys : ofRest,
    }));
    [this.#realTime, this.#choose] = [realTime, choose];
    const order = ({ keys }) => (keys.length === 1 ? ARROWS.indexOf(keys[0]) + 1 : 0) || 5;
    const shown = this.#controls.filter((each) => this.#needsButton(each));
    shown.sort((a, b) => order(a) - order(b));
    this.root = element("div", "env-controls", ...shown.map((each) => this.#button(each)));
    addEventListener("keydown", (event) => this.#keyDown(event), { signal });
    addEventListener("keyup", (event) => this.#release([keyOf(event)]), { signal });
    addEventListener("blur", () => this.#release(this.#held), { signal });
    this.active = false;
  }

  set active(active) {
    this.#active = active;
    this.root.classList.toggle("resting", !active);
    this.#light(null);
  }

  /** In real time, a chord is played by holding the buttons of its keys. */
  #needsButton({ keys }) {
    const hasOwn = (key) => this.#controls.some((each) => each.keys.join() === key);
    return keys.length === 1 || (keys.length > 1 && !(this.#realTime && keys.every(hasOwn)));
  }

  #button(control) {
    const { keys, label } = control;
    const signs = keys.filter((key) => key[0] !== "#").map((k) => SIGNS[k] ?? k.toUpperCase());
    const button = element("button", "", ...signs.map((s) => element("kbd", "", s)), label);
    button.type = "button";
    button.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      button.setPointerCapture(event.pointerId);
      this.#press(keys);
    });
    button.addEventListener("lostpointercapture", () => this.#release(keys));
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    // From a keyboard or a screen reader.
    button.addEventListener("click", ({ detail }) => {
      if (detail) return;
      this.#press(keys);
      this.#release(keys);
    });
    this.#buttons.set(control, button);
    return button;
  }

  #keyDown(event) {
    const key = keyOf(event);
    if (!this.#active || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!this.#controls.some(({ keys }) => keys.includes(key))) return;
    event.preventDefault();
    if (!(event.repeat && (this.#realTime || this.awaitsPicture))) this.#press([key]);
  }

  #press(keys) {
    if (!this.#active) return;
    this.#held = [...this.#held.filter((key) => !keys.includes(key)), ...keys];
    const meant = this.#meant();
    if (this.#realTime) {
      this.#hold(meant);
    } else if (meant?.keys.includes(keys[0])) {
      this.#propose(meant);
    }
    this.#light(meant);
  }

  /** Keys that are pressed together come one by one, so part of a chord waits for the rest. */
  #propose(control) {
    const isWithin = (part, { keys }) => part.keys.every((key) => keys.includes(key));
    if (this.#proposed && !isWithin(this.#proposed, control)) this.#take();
    clearTimeout(this.#timer);
    this.#proposed = control;
    if (this.#controls.some((other) => other !== control && isWithin(control, other))) {
      this.#timer = setTimeout(() => this.#take(), CHORD_MS);
    } else {
      this.#take();
    }
  }

  #take() {
    if (!this.#proposed) return;
    this.awaitsPicture = true;
    this.#choose(this.#proposed.index);
    this.#proposed = null;
  }

  #release(keys) {
    this.#take();
    this.#held = this.#held.filter((key) => !keys.includes(key));
    if (this.#realTime && this.#active) this.#hold(this.#meant());
    this.#light(this.#meant());
  }

  #hold(meant) {
    const index = meant?.index ?? -1;
    if (index !== this.#chosen) this.#choose(index);
    this.#chosen = index;
  }

  /** The longest chord that is held, and of those the one that was pressed last. */
  #meant() {
    const held = this.#held;
    const latest = ({ keys }) => Math.max(...keys.map((key) => held.indexOf(key)));
    return this.#controls
      .filter(({ keys }) => keys.length && keys.every((key) => held.includes(key)))
      .sort((a, b) => b.keys.length - a.keys.length || latest(b) - latest(a))[0];
  }

  #light(meant) {
    for (const [{ keys }, button] of this.#buttons) {
      const isMeant = keys.every((key) => meant?.keys.includes(key));
      button.classList.toggle("held", isMeant);
    }
  }
}
