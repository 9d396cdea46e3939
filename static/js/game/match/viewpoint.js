// A live match as one seat's screen shows it. The player's own part comes from the prediction, and
// the team's from the playback. A rollback changes the prediction at a stroke; this hides that.

import { CARRIED, LYING } from "../../scavenge/items.js";
import { TICKS_PER_SECOND, TILE } from "../../scavenge/rules.js";
import { between, isShared, placeOf, Viewpoint } from "../viewpoint.js";
import { Playback } from "./playback.js";

// A corrected avatar glides to its true place, at most this many times as fast as it can run.
const GLIDE = 2;
// Older than this, an event is no news: the page was away.
const NEWS_TICKS = 2 * TICKS_PER_SECOND;

const alike = (one, other) => one.kind === other.kind && `${one.items}` === `${other.items}`;

export class LiveViewpoint extends Viewpoint {
  #client;
  #playback;
  #time = 0;
  #place;
  #seen = new Set();
  #states;
  #shown = [];
  // The seat's own events as last predicted, and those that a rollback has lately taken back.
  #predicted = [];
  #takenBack = [];
  #lostItems = new Set();
  #teamEventsSeen = 0;

  constructor(client) {
    const { world, seat } = client.prediction;
    super(world, seat);
    [this.#client, this.#playback] = [client, new Playback(world.setup)];
    this.#place = placeOf(this.own);
    this.update();
  }

  get teamWorld() {
    return this.#playback.world;
  }

  get events() {
    return this.#shown;
  }

  /** What was on the screen has been seen, even if the keys that led there came too late. */
  get seen() {
    return this.#seen;
  }

  get states() {
    return this.#states;
  }

  /** For `MatchClient`'s `onSeal`. */
  noteSeal(first) {
    this.#playback.noteArrival(this.#client.time - first);
  }

  /** Call it once a frame, after the client has advanced. */
  update() {
    const now = Math.max(this.#client.time, this.#time);
    const passed = now - this.#time;
    this.#playback.advance(this.#client.log, now, passed);
    this.#moveOn(passed);
    this.#time = now;
    for (const cell of this.own.seen) this.#seen.add(cell);
    this.#followOwnEvents();
    this.#followTeamEvents();
    this.#states = this.teamWorld.states.map((state, index) =>
      state === LYING && this.#wasTaken(index) ? CARRIED : state,
    );
  }

  /** The playback runs behind, so the last picture would lack what was saved at the last moment. */
  finish() {
    this.#playback.time = this.#client.log.length;
    this.update();
  }

  places() {
    return this.#playback.places().map((place, seat) => (seat === this.seat ? this.#place : place));
  }

  /** Heads for the predicted place, so as to be there when that tick is over. */
  #moveOn(passed) {
    const target = placeOf(this.own);
    const distance = Math.hypot(target[0] - this.#place[0], target[1] - this.#place[1]);
    if (!passed || !distance) return;
    const onTime = passed / Math.max(passed, this.tick - this.#time);
    const farthest = (GLIDE * passed * this.rules.top_speed) / TILE;
    const share = passed > NEWS_TICKS ? 1 : Math.min(onTime, farthest / distance);
    this.#place = between(this.#place, target, share);
  }

  /** An event that a rollback only moves in time is shown once. */
  #followOwnEvents() {
    const [before, now] = [this.#predicted, this.world.events.filter((e) => e.seat === this.seat)];
    const notIn = (events) => (event) =>
      !events.some((other) => other.tick === event.tick && alike(other, event));
    const gone = before.filter(notIn(now));
    this.#takenBack = [...this.#takenBack, ...gone].filter((event) => this.#isNews(event));
    for (const event of now.filter(notIn(before))) {
      const twin = this.#takenBack.findIndex((other) => alike(other, event));
      if (twin >= 0) this.#takenBack.splice(twin, 1);
      else if (this.#isNews(event)) this.#show(event);
    }
    this.#predicted = now;
    for (const event of gone) if (event.kind === "pickup") this.#noticeLoss(event);
  }

  #noticeLoss(pickup) {
    const taken = this.world.events.find((event) => alike(event, pickup));
    if (!taken || taken.seat === this.seat) return;
    this.#lostItems.add(pickup.items[0]);
    // Its effect ends, or the item would be in the air twice.
    for (const event of this.#shown) if (alike(event, pickup)) event.tick -= NEWS_TICKS;
    this.#show({ ...pickup, kind: "beaten", teammate: taken.seat });
  }

  #followTeamEvents() {
    const { events } = this.teamWorld;
    for (const event of events.slice(this.#teamEventsSeen)) {
      // A lost item has already been seen to fly to the teammate.
      const known = event.kind === "pickup" && this.#lostItems.has(event.items[0]);
      const recent = this.teamWorld.tick - event.tick < NEWS_TICKS;
      if (event.seat !== this.seat && isShared(event) && recent && !known) this.#show(event);
    }
    this.#teamEventsSeen = events.length;
  }

  #wasTaken(index) {
    if (this.#lostItems.has(index)) return this.world.states[index] !== LYING;
    return this.#predicted.some(({ kind, items }) => kind === "pickup" && items[0] === index);
  }

  #isNews({ tick }) {
    return this.tick - tick < NEWS_TICKS;
  }

  #show(event) {
    this.#shown.push({ ...event, tick: Math.floor(this.#time) });
  }
}
