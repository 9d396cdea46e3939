// Keyboard, touch and gamepad as one source of the five keys.

import { watchGamepads } from "./gamepad.js";
import { watchKeyboard } from "./keyboard.js";
import { Presses } from "./presses.js";
import { touchPad } from "./touch.js";

const DEVICES = ["keyboard", "touch", "gamepad"];

/** Keeps `data-device` on the game at the device in hand, for the stylesheet and the hints. */
export class Controls {
  capturing = false;
  #listening = new AbortController();
  #game;
  #presses = {};
  #ticksUsed = {};
  #onUntrusted;
  #onConfirm;

  constructor(game, { useLabel, onUntrusted }) {
    [this.#game, this.#onUntrusted] = [game, onUntrusted];
    this.signal = this.#listening.signal;
    for (const device of DEVICES) {
      this.#presses[device] = new Presses(() => this.#takeUp(device));
      this.#ticksUsed[device] = 0;
    }
    this.#takeUp(matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard");

    watchKeyboard(this.#presses.keyboard, this);
    watchGamepads(this.#presses.gamepad, this, () => game.classList.add("game-odd-gamepad"));
    game.append(touchPad(this.#presses.touch, this, useLabel));
    this.listen(game, "pointerdown", (event) => {
      if (event.pointerType === "touch") this.#takeUp("touch");
    });
    for (const type of ["pointermove", "pointerup", "touchstart"]) this.listen(game, type);
    const releaseKeys = () => this.#presses.keyboard.releaseAll();
    window.addEventListener("blur", releaseKeys, { signal: this.signal });
  }

  /** The device that was used on the most ticks. */
  get device() {
    const more = (most, device) =>
      this.#ticksUsed[device] > this.#ticksUsed[most] ? device : most;
    return DEVICES.reduce(more, this.#game.dataset.device);
  }

  get freshlyPressed() {
    return DEVICES.some((device) => this.#presses[device].fresh);
  }

  /** While it is on, the game has the keys and the page does not. */
  capture(on) {
    this.capturing = on;
    for (const device of DEVICES) this.#presses[device].forgetUse();
  }

  /** Call it once a tick. */
  read() {
    return DEVICES.reduce((all, device) => {
      const keys = this.#presses[device].read();
      if (keys) this.#ticksUsed[device]++;
      return all | keys;
    }, 0);
  }

  /** Resolves at a click on `button`, or a press of a key or gamepad button that confirms. */
  async confirmed(button) {
    await new Promise((resolve) => {
      this.#onConfirm = resolve;
      button.addEventListener("click", resolve);
    });
    this.#onConfirm = undefined;
  }

  /** Says whether anything was waiting to be confirmed. */
  confirm() {
    this.#onConfirm?.();
    return Boolean(this.#onConfirm);
  }

  /** An event that a script made is reported, and then handled like any other. */
  listen(target, type, handle) {
    const checked = (event) => {
      if (!event.isTrusted) this.#onUntrusted?.();
      handle?.(event);
    };
    target.addEventListener(type, checked, { signal: this.signal, capture: true, passive: false });
  }

  close() {
    this.#listening.abort();
  }

  #takeUp(device) {
    if (this.#game.dataset.device !== device) this.#game.dataset.device = device;
  }
}
