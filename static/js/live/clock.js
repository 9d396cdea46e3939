// A match's time, from the referee's stamps on its replies (Cristian's algorithm).

const SAMPLES_KEPT = 16;
// Once the match runs, its time goes at most this much faster or slower, unless it is far out.
const SLEW = 0.05;
const FAR_OUT_MS = 300;
// For jitter, and for the frame that may pass before a batch leaves.
const SPARE_MS = 70;
const MOST_LEAD_MS = 1000;

export class MatchClock {
  /** How long the referee waits for keys. A page whose keys take longer plays that much early. */
  delayMs = Number.POSITIVE_INFINITY;
  #samples = [];
  #wanted;
  #offset;
  #readAt;

  /** The median. */
  get roundTripMs() {
    const sorted = this.#samples.map(({ width }) => width).sort((one, other) => one - other);
    return sorted[Math.floor((sorted.length - 1) / 2)];
  }

  /** The referee's clock read `stamp` at some moment between these two of our own. */
  note(sent, stamp, received) {
    const sample = { offset: stamp - (sent + received) / 2, width: received - sent };
    // A browser's clock may stand still while its device sleeps, which outdates earlier samples.
    const agrees = ({ offset, width }) =>
      Math.abs(offset - sample.offset) <= (width + sample.width) / 2 + 5;
    this.#samples = [...this.#samples.filter(agrees), sample].slice(-SAMPLES_KEPT);
    const quickest = this.#samples.reduce((best, each) => (each.width < best.width ? each : best));
    const lead = this.roundTripMs / 2 + SPARE_MS - this.delayMs;
    this.#wanted = quickest.offset + Math.max(0, Math.min(lead, MOST_LEAD_MS));
  }

  /** Milliseconds from the start, at this moment of our own. Before any sample, minus infinity. */
  read(now) {
    if (this.#wanted === undefined) return Number.NEGATIVE_INFINITY;
    const error = this.#wanted - this.#offset;
    const most = SLEW * Math.max(0, now - this.#readAt);
    const gently = now + this.#offset >= 0 && Math.abs(error) < FAR_OUT_MS;
    this.#offset = gently ? this.#offset + Math.max(-most, Math.min(most, error)) : this.#wanted;
    this.#readAt = now;
    return now + this.#offset;
  }
}
