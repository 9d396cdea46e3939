// Delivers a run's batches. Each is kept, also across a reload, until the server has committed it.

import { erased, ownStash } from "../participant/owner.js";
import { stash } from "../stash.js";
import { failureOf } from "./batcher.js";

const RETRY_MS = 1000;
// A connection can die without closing, and then only the silence shows it.
const SILENCE_MS = 8000;
// These refusals mean that the run cannot be added to from this page, however often it tries.
const FINAL = ["elsewhere", "over", "malformed"];

/**
 * Fires `change`, `ack`, `unreachable` when an attempt to connect has failed, and `rejected` when
 * the server cannot take what the game played. The run then fails.
 */
export class Uplink extends EventTarget {
  #stopping = new AbortController();
  /** Aborts once the run cannot be added to. What was waiting is then dropped. */
  stopped = this.#stopping.signal;
  #url;
  #stash;
  #pending;
  #socket = null;
  #silence = null;
  #failed = false;

  constructor(path) {
    super();
    this.#url = `${location.origin.replace("http", "ws")}${path}`;
    this.#stash = ownStash(path);
    // Where the first release kept them.
    const former = stash(path);
    this.#keep(this.#stash.read() ?? former.read() ?? []);
    former.write(null);
    this.#connect();
    erased.addEventListener("abort", () => this.#stop());
  }

  get waiting() {
    return this.#pending.length;
  }

  get connected() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  send(batch) {
    if (this.stopped.aborted || this.#failed) return;
    this.#failed = "failure" in batch;
    this.#keep([...this.#pending, batch]);
    if (this.connected) this.#transmit([batch]);
  }

  /** Resolves once nothing is left to deliver. */
  async drained() {
    while (this.waiting) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
  }

  #connect() {
    if (this.stopped.aborted) return;
    const socket = new WebSocket(this.#url);
    this.#socket = socket;
    this.#expectReply();
    socket.onopen = () => {
      socket.onclose = () => this.#reconnect();
      this.#heard();
      this.#transmit(this.#pending);
      this.dispatchEvent(new Event("change"));
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => {
      this.#reconnect();
      this.dispatchEvent(new Event("unreachable"));
    };
  }

  #disconnect() {
    this.#heard();
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
  }

  #stop() {
    this.#stopping.abort();
    this.#disconnect();
    this.#keep([]);
  }

  #reconnect() {
    this.#disconnect();
    // At random, so that a restarted server is not met by everyone at once.
    setTimeout(() => this.#connect(), RETRY_MS * (0.5 + Math.random()));
    this.dispatchEvent(new Event("change"));
  }

  #transmit(batches) {
    for (const batch of batches) this.#socket.send(JSON.stringify(batch));
    if (this.waiting) this.#expectReply();
  }

  #receive({ ack, refused }) {
    this.#heard();
    if (refused === "malformed" && this.waiting && !this.#pending[0].failure) {
      this.#failInstead();
    } else if (FINAL.includes(refused)) {
      this.#stop();
    } else if (refused) {
      this.#reconnect();
    } else {
      this.#keep(this.#pending.filter((batch) => batch.number > ack));
      this.dispatchEvent(new Event("ack"));
      if (this.waiting) this.#expectReply();
    }
  }

  /** Or a game whose first batch is wrong would be offered for ever. */
  #failInstead() {
    this.#failed = true;
    this.#keep([failureOf(this.#pending[0], "the server did not accept the game's keys")]);
    this.#reconnect();
    this.dispatchEvent(new Event("rejected"));
  }

  #keep(pending) {
    this.#pending = pending;
    this.#stash.write(pending.length ? pending : null);
    this.dispatchEvent(new Event("change"));
  }

  #expectReply() {
    this.#silence ??= setTimeout(() => this.#reconnect(), SILENCE_MS);
  }

  #heard() {
    clearTimeout(this.#silence);
    this.#silence = null;
  }
}
