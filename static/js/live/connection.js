// A page's line to a match's referee, kept up until the last word. See replays/live/messages.py.
// It has no timer of its own, so a test can give it any clock.

import { MatchClock } from "./clock.js";

const FIRST_PINGS = 6;
const [FIRST_PING_MS, PING_MS] = [100, 1000];
const RETRY_MS = 400;
// A connection can die without closing, and then only the silence shows it.
const [DOUBT_MS, SILENCE_MS] = [1500, 4000];
// An overloaded server would admit nobody if each page gave up its place in the queue as soon.
const MOST_PATIENCE_MS = 16000;
const LAST_WORDS = ["over", "void", "refused"];

export class Connection {
  clock = new MatchClock();
  joined = false;
  closed = false;
  #tab = Array.from({ length: 16 }, () => Math.floor(Math.random() * 36).toString(36)).join("");
  #open;
  #now;
  #onMessage;
  #socket;
  #retryAt = Number.NEGATIVE_INFINITY;
  #heardAt;
  #askedAt;
  #pings = 0;
  #patience = SILENCE_MS;

  /** `open` makes a WebSocket, and `now` gives milliseconds. */
  constructor(open, now, onMessage) {
    [this.#open, this.#now, this.#onMessage] = [open, now, onMessage];
  }

  /** Whether what is sent now will probably never count. */
  get lost() {
    return !this.closed && (!this.joined || this.#now() - this.#heardAt > DOUBT_MS);
  }

  /** Call it often. */
  tend() {
    if (this.closed) return;
    const now = this.#now();
    if (this.#socket && now - this.#heardAt > this.#patience) {
      if (!this.joined) this.#patience = Math.min(2 * this.#patience, MOST_PATIENCE_MS);
      this.#hangUp();
    }
    if (!this.#socket && now >= this.#retryAt) this.#connect();
    const gap = this.#pings < FIRST_PINGS ? FIRST_PING_MS : PING_MS;
    if (this.joined && now - this.#askedAt >= gap) {
      this.#pings++;
      this.#askedAt = now;
      this.send("ping", { sent: now });
    }
  }

  /** Without a connection it is dropped. */
  send(type, fields) {
    if (this.joined) this.#socket.send(JSON.stringify({ type, ...fields }));
  }

  close() {
    this.closed = true;
    this.#hangUp();
  }

  #connect() {
    const socket = this.#open();
    [this.#socket, this.#heardAt] = [socket, this.#now()];
    socket.onopen = () => {
      this.#askedAt = this.#heardAt = this.#now();
      socket.send(JSON.stringify({ type: "join", tab: this.#tab }));
    };
    socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    socket.onclose = () => this.#hangUp();
  }

  #hangUp() {
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    [this.#socket, this.joined] = [undefined, false];
    // At random, so that a restarted server is not met by everyone at once.
    this.#retryAt = this.#now() + RETRY_MS * (0.5 + Math.random());
  }

  #hear(message) {
    const now = this.#now();
    this.#heardAt = now;
    if (message.type === "joined") {
      [this.joined, this.#patience] = [true, SILENCE_MS];
      this.clock.delayMs = message.delay_ms;
      this.clock.note(this.#askedAt, message.now, now);
    }
    if (message.type === "pong") this.clock.note(message.sent, message.now, now);
    if (LAST_WORDS.includes(message.type)) this.close();
    this.#onMessage(message);
  }
}
