// One seat of a live match: plays its keys on the match's clock, sends them, and takes in what the
// referee seals. It needs no page, so Node can run it.

import { Connection } from "../../live/connection.js";
import { decode, encode } from "../../scavenge/keys.js";
import { Prediction } from "../../scavenge/prediction.js";
import { TICKS_PER_SECOND } from "../../scavenge/rules.js";

const REPORT_MS = 1000;
const MOST_HASHES = 60;
// So many ticks' keys lost, among so many, move an avatar far enough to need an explanation.
const [NOTICEABLE_TICKS, LATELY_TICKS] = [6, 2.5 * TICKS_PER_SECOND];

export class MatchClient {
  /** In ticks from the start, at the latest `advance`. Tick n is played at n. */
  time = Number.NEGATIVE_INFINITY;
  /** For each sealed tick, every seat's keys. */
  log = [];
  /** Any of "hidden", "synthetic" and "failed", for the referee. */
  flags = new Set();
  /** The referee's last word, once it has come: its `type` is "over", "void" or "refused". */
  ending;
  #connection;
  #now;
  #readKeys;
  #about;
  #onSeal;
  #batchTicks;
  #lastTick = Number.POSITIVE_INFINITY;
  #pressed = [];
  #ticksSent = 0;
  #hashesSent = 0;
  #reportedAt = Number.NEGATIVE_INFINITY;

  /**
   * `open` makes a WebSocket, `readKeys` gives the keys of the next tick, `about` the `device` and
   * `fps` to report, and `now` milliseconds. `onSeal` is told how many ticks were sealed before.
   */
  constructor({ setup, seat }, { open, readKeys, about, onSeal, now = () => performance.now() }) {
    this.prediction = new Prediction(setup, seat);
    [this.#now, this.#readKeys, this.#about, this.#onSeal] = [now, readKeys, about, onSeal];
    this.#connection = new Connection(open, now, (message) => this.#hear(message));
  }

  get cutOff() {
    return this.#connection.lost;
  }

  get timeIsUp() {
    return this.prediction.world.tick === this.#lastTick;
  }

  /** Whether several of the seat's own keys have lately come too late to count. */
  get stumbled() {
    const first = Math.max(0, this.log.length - LATELY_TICKS);
    const { seat } = this.prediction;
    const isLost = (keys, index) => (this.#pressed[first + index] ?? keys[seat]) !== keys[seat];
    return this.log.slice(first).filter(isLost).length >= NOTICEABLE_TICKS;
  }

  /**
   * Does all that is due. Call it every frame. Messages call it too, as a hidden tab has no frames.
   * With `early`, the next tick is played now, so that a fresh press need not wait for it.
   */
  advance({ early = false } = {}) {
    this.#connection.tend();
    const now = this.#now();
    this.time = (this.#connection.clock.read(now) * TICKS_PER_SECOND) / 1000;
    if (this.#connection.closed) return;
    this.#pressUntil(this.time < 0 ? 0 : Math.floor(this.time) + (early ? 2 : 1));
    this.#sendKeys();
    if (now - this.#reportedAt >= REPORT_MS) this.report();
  }

  report() {
    if (!this.#connection.joined) return;
    const first = this.#hashesSent;
    const hashes = this.prediction.hashes
      .slice(first, first + MOST_HASHES)
      .map((hash, index) => [(first + index + 1) * TICKS_PER_SECOND, hash]);
    this.#connection.send("report", {
      ...this.#about?.(),
      hashes,
      flags: [...this.flags],
      round_trip_ms: this.#connection.clock.roundTripMs,
    });
    this.#hashesSent += hashes.length;
    this.#reportedAt = this.#now();
  }

  close() {
    this.#connection.close();
  }

  /** A predicted end may be taken back, so keys are read and sent until the confirmed one. */
  #pressUntil(due) {
    const { world, confirmed } = this.prediction;
    for (const keys of this.#pressed.slice(world.tick)) this.prediction.press(keys);
    const until = confirmed.over ? 0 : Math.min(due, this.#lastTick);
    for (let tick = Math.max(this.#pressed.length, confirmed.tick); tick < until; tick++) {
      // The referee lets go of a silent seat's keys, and walking on would all be taken back.
      const keys = this.#readKeys();
      this.#pressed[tick] = this.cutOff ? 0 : keys;
      this.prediction.press(this.#pressed[tick]);
    }
  }

  #hear(message) {
    const { type, keys, first = 0 } = message;
    if (type === "joined") {
      // What the last connection carried may not have arrived.
      [this.#batchTicks, this.#ticksSent, this.#hashesSent] = [message.batch, 0, 0];
      this.#lastTick = message.ticks;
    }
    if (keys?.length) this.#confirm(first, keys);
    if (this.#connection.closed) this.ending = message;
    this.advance();
    if (type === "sealed") this.#onSeal?.(first);
    if (keys && this.prediction.confirmed.over) this.report();
  }

  #confirm(first, keysBySeat) {
    const fresh = keysBySeat.map((keys) => decode(keys.slice(this.log.length - first)));
    for (const tick of fresh[0].keys()) this.log.push(fresh.map((keys) => keys[tick]));
    this.prediction.confirm(fresh);
  }

  #sendKeys() {
    if (!this.#connection.joined) return;
    const tick = this.#pressed.length;
    const until = tick === this.#lastTick ? tick : tick - (tick % this.#batchTicks);
    for (let first = Math.max(this.#ticksSent, this.log.length); first < until; ) {
      this.#ticksSent = Math.min(first + this.#batchTicks, until);
      const keys = encode(this.#pressed.slice(first, this.#ticksSent));
      this.#connection.send("keys", { first, keys });
      first = this.#ticksSent;
    }
  }
}
