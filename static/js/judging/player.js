// Plays one clip, or several in step. A clip is a `Video` or a `Replay`.

import { Playback } from "./playback.js";
import { gaps, merged } from "./timeline.js";

const CHECK_MS = 100;
const DRIFT_SECONDS = 0.2;
const RUN_UP_SECONDS = 0.2;

/** Fires `change` whenever there may be something new to show, and `seeking` before a jump. */
export class Player extends EventTarget {
  playing = false;
  /** Another player, whose clip must be watched first. */
  after = null;

  constructor(clips, draft, name) {
    super();
    const kept = draft.read(name);
    this.clips = clips;
    this.seconds = Math.max(...clips.map((clip) => clip.seconds));
    this.playbacks = clips.map((clip, i) => new Playback(clip.seconds, kept?.playbacks[i]));
    if (kept?.time) for (const clip of clips) clip.seek(kept.time);

    let written;
    this.addEventListener("change", () => {
      const state = { time: this.time, playbacks: this.playbacks };
      if (written !== JSON.stringify(state)) draft.write(name, state);
      written = JSON.stringify(state);
    });
    document.addEventListener("visibilitychange", () => document.hidden && this.pause());
    setInterval(() => this.#check(), CHECK_MS);
  }

  get time() {
    const running = this.clips.filter((clip) => !clip.ended);
    return Math.min(this.seconds, ...running.map((clip) => clip.time));
  }

  get ended() {
    return this.time >= this.seconds;
  }

  get stalled() {
    return this.clips.some((clip) => clip.stalled);
  }

  get missing() {
    return merged(this.playbacks.flatMap((playback) => playback.missing));
  }

  get played() {
    const unplayed = this.playbacks.flatMap(({ played, seconds }) => gaps(played, seconds));
    return gaps(unplayed, this.seconds);
  }

  get waiting() {
    return Boolean(this.after?.missing.length);
  }

  /** Call it from a tap or a key: a phone starts each video at no other time. */
  play() {
    if (this.playing || this.waiting) return;
    if (this.ended) this.seek((this.missing[0]?.[0] ?? 0) - RUN_UP_SECONDS);
    this.playing = true;
    for (const clip of this.clips) this.#start(clip);
    this.#log("play");
    this.dispatchEvent(new Event("play"));
  }

  pause(why = "pause") {
    if (!this.playing) return;
    this.playing = false;
    for (const { media } of this.clips) media.pause();
    this.#log(why);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  seek(time) {
    if (this.waiting) return;
    this.dispatchEvent(new Event("seeking"));
    this.#tally();
    for (const clip of this.clips) clip.seek(Math.max(0, Math.min(time, clip.seconds)));
    this.#log("seek");
  }

  #start(clip) {
    if (clip.ended || clip.media.error) return;
    // Any other failure is the clip's to recover from.
    clip.media.play()?.catch((error) => error.name === "NotAllowedError" && this.pause());
  }

  #check() {
    this.#tally();
    const starved = this.clips.some((clip) => clip.starved);
    this.clips.forEach((clip, i) => {
      // Each waits for the others.
      const running = this.playing && !clip.ended && (clip.starved || !starved);
      const stalled = clip.stalled;
      clip.check(running);
      if (clip.stalled && !stalled) this.playbacks[i].log("stall", clip.time);
      if (running && clip.media.paused) this.#start(clip);
      if (!running && !clip.media.paused) clip.media.pause();
      // The one ahead goes back, so that nothing is skipped.
      if (running && !starved && clip.time - this.time > DRIFT_SECONDS) clip.seek(this.time);
    });
    if (this.clips.every((clip) => clip.ended)) this.pause("end");
    this.dispatchEvent(new Event("change"));
  }

  #tally() {
    for (const [i, clip] of this.clips.entries()) this.playbacks[i].add(clip.played);
  }

  #log(what) {
    this.#tally();
    for (const playback of this.playbacks) playback.log(what, this.time);
    this.dispatchEvent(new Event("change"));
  }
}
