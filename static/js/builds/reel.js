// Hands a run's film to the outbox, in numbered pieces.

import { send } from "../participant/outbox.js";

// The outbox gives a piece 20 s, so this much gets through at 200 kbit/s.
const PIECE_BYTES = 500_000;

export class Reel {
  /** Why the server will never have the whole film, if so. */
  refusal = null;
  #parts = [];
  #bytes = 0;
  #number = 0;
  #url;
  #tab;

  constructor(url, tab) {
    [this.#url, this.#tab] = [url, tab];
  }

  add(parts) {
    this.#parts.push(...parts);
    for (const part of parts) this.#bytes += part.byteLength;
    if (this.#bytes >= PIECE_BYTES) this.#send();
  }

  /** Resolves once the last piece is in the outbox. */
  close(report) {
    return this.#send(report);
  }

  #send(report) {
    // Not a blob, which Safari's private windows cannot keep.
    const film = new Uint8Array(this.#bytes);
    let at = 0;
    for (const { buffer, byteOffset, byteLength } of this.#parts.splice(0)) {
      film.set(new Uint8Array(buffer, byteOffset, byteLength), at);
      at += byteLength;
    }
    this.#bytes = 0;
    const label = { take: this.#tab, number: this.#number++, report };
    const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
    return send({ url: this.#url, token, label, film }, (status) => {
      this.refusal = `the server refused a piece of the film (${status})`;
    });
  }
}
