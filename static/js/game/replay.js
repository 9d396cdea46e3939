// A run, replayed from its keys by the engine. It offers a player what a `Video` does.

import { decode } from "../scavenge/keys.js";
import { TICKS_PER_SECOND } from "../scavenge/rules.js";
import { Board } from "./board.js";
import { findYourself } from "./figures.js";
import { runClock } from "./loop.js";
import { goalWords } from "./words.js";

export const guide = { hint: (world) => ({ text: goalWords(world).aim }), pointers: findYourself };

/** For each tick, every seat's keys. `others` are those of the seats beside `seat`, in order. */
export function ticksOf({ setup, keys, others = [], seat = 0 }) {
  if (others.length < setup.seats - 1) return [];
  const bySeat = [...others.slice(0, seat), keys, ...others.slice(seat)].map(decode);
  const length = Math.min(...bySeat.map((each) => each.length));
  return Array.from({ length }, (_, tick) => bySeat.map((each) => each[tick]));
}

export class Replay extends EventTarget {
  /** It is its own media element, with `currentTime`, `paused` and their events. */
  media = this;
  paused = true;
  stalled = false;
  starved = false;
  #newBoard;
  #board;
  #keys;
  #tick = 0;
  #playedFrom = 0;

  constructor(container, game) {
    super();
    this.#keys = ticksOf(game);
    this.seconds = this.#keys.length / TICKS_PER_SECOND;
    this.#newBoard = () => new Board(container, { ...game, guide, silent: true });
    this.#board = this.#newBoard();
    runClock({
      over: () => false,
      speed: () => (this.paused ? 0 : 1),
      tick: () => this.#advance(),
      draw: (share) => this.#draw(share),
    });
  }

  get currentTime() {
    return this.#tick / TICKS_PER_SECOND;
  }

  get time() {
    return this.currentTime;
  }

  get ended() {
    return this.#tick === this.#keys.length;
  }

  get played() {
    return this.time > this.#playedFrom ? [[this.#playedFrom, this.time]] : [];
  }

  play() {
    this.#setPaused(false);
  }

  pause() {
    this.#setPaused(true);
  }

  seek(time) {
    this.#tick = Math.min(Math.round(time * TICKS_PER_SECOND), this.#keys.length);
    this.#playedFrom = this.time;
    this.dispatchEvent(new Event("seeked"));
  }

  /** Nothing is loaded, so nothing can stall. */
  check() {}

  #setPaused(paused) {
    if (paused === this.paused) return;
    this.paused = paused;
    this.dispatchEvent(new Event(paused ? "pause" : "play"));
  }

  #advance() {
    if (this.ended) return;
    this.#tick++;
    if (!this.ended) return;
    this.pause();
    this.dispatchEvent(new Event("ended"));
  }

  #draw(share) {
    if (this.paused && this.#board.world.tick === this.#tick) return;
    // A world only runs forwards, so going back means playing again from the start.
    if (this.#board.world.tick > this.#tick) {
      this.#board.remove();
      this.#board = this.#newBoard();
    }
    const { world } = this.#board;
    while (world.tick < this.#tick && !world.over) this.#board.step(...this.#keys[world.tick]);
    this.#board.draw(this.paused ? 1 : share);
  }
}
