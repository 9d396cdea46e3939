// Small synthesised cues. They tell nothing that the picture does not, and are off until asked for.

import { gettext } from "../i18n.js";
import { lastTick, TICKS_PER_SECOND } from "../scavenge/rules.js";
import { stash } from "../stash.js";
import { element } from "./dom.js";

const remembered = stash("sound-v1");
const COUNTDOWN_SECONDS = 5;
const VOLUME = 0.12;
// A teammate's cues are a fourth lower, and softer.
const TEAMMATE = { pitch: 0.75, volume: VOLUME / 2 };
const ONLY_IN_SIGHT = new Set(["strike", "down"]);

// A waveform, the seconds that a note lasts, and the notes in hertz.
const CUES = {
  pickup: ["triangle", 0.07, 660, 880],
  tag: ["triangle", 0.07, 784, 1175],
  refuse: ["sawtooth", 0.11, 165, 131],
  deliver: ["triangle", 0.08, 523, 659, 784, 1047],
  beaten: ["triangle", 0.09, 587, 440],
  spotted: ["square", 0.06, 880, 1245, 880, 1245],
  hit: ["sawtooth", 0.07, 220, 110],
  swing: ["sine", 0.03, 392, 294],
  strike: ["square", 0.04, 196, 147],
  down: ["triangle", 0.06, 523, 784, 1047],
  fall: ["sawtooth", 0.13, 247, 196, 131],
  breach: ["square", 0.09, 110, 98],
  wave: ["sawtooth", 0.16, 196, 196, 294],
  go: ["square", 0.14, 392, 784],
  half: ["sine", 0.25, 587, 440],
  countdown: ["sine", 0.1, 988],
};

export class Sound {
  toggle = element("button", "game-sound");
  #on = false;
  #audio;
  #heard = 0;
  #tick = 0;
  #recovery = 0;
  #sprites;

  constructor(sprites) {
    this.#sprites = sprites;
    Object.assign(this.toggle, { type: "button", title: gettext("Sound") });
    // If the toggle took the focus, the next press of Space would be its own.
    this.toggle.addEventListener("mousedown", (event) => event.preventDefault());
    this.toggle.addEventListener("click", () => {
      this.#turn(!this.#on);
      remembered.write(this.#on);
      this.#play("pickup");
    });
    // Safari's Lockdown Mode takes Web Audio away.
    this.toggle.hidden = !globalThis.AudioContext;
    this.#turn(!this.toggle.hidden && remembered.read() === true);
  }

  /** Call it after each tick. */
  advance(world) {
    const { events, rules, tick, scouting, seat, own } = world;
    if (own.recovery > this.#recovery) this.#play("swing");
    this.#recovery = own.recovery;
    for (const event of events.slice(this.#heard)) {
      if (ONLY_IN_SIGHT.has(event.kind) && !world.inSight(event)) continue;
      this.#play(event.kind, event.seat === seat ? undefined : TEAMMATE);
    }
    this.#heard = events.length;
    if (!this.#tick && tick < TICKS_PER_SECOND && !scouting) this.#play("go");
    const [before, left] = [this.#tick, tick].map((at) =>
      Math.ceil((lastTick(rules) - at) / TICKS_PER_SECOND),
    );
    if (left < before && left > 0 && left <= COUNTDOWN_SECONDS) this.#play("countdown");
    this.#tick = tick;
  }

  /** Call it from a press or a tap: Safari lets sound begin at no other time. */
  wake() {
    if (!this.#on) return;
    this.#audio ??= new AudioContext();
    this.#audio.resume();
  }

  close() {
    // Long enough for the last cue to ring out.
    const audio = this.#audio;
    this.#audio = undefined;
    setTimeout(() => audio?.close(), 1000);
  }

  #turn(on) {
    this.#on = on;
    this.toggle.setAttribute("aria-pressed", on);
    this.toggle.replaceChildren(this.#sprites.icon(on ? "sound" : "silence", gettext("Sound")));
  }

  #play(cue, { pitch, volume } = { pitch: 1, volume: VOLUME }) {
    if (!this.#on || !CUES[cue]) return;
    this.wake();
    const [type, seconds, ...notes] = CUES[cue];
    notes.forEach((frequency, number) => {
      const start = this.#audio.currentTime + number * seconds;
      const [note, fade] = [
        new OscillatorNode(this.#audio, { type, frequency: frequency * pitch }),
        new GainNode(this.#audio),
      ];
      fade.gain.setValueAtTime(volume, start);
      fade.gain.exponentialRampToValueAtTime(0.001, start + seconds * 2);
      note.connect(fade).connect(this.#audio.destination);
      note.start(start);
      note.stop(start + seconds * 2);
    });
  }
}
