// Put into a page before its own scripts: frames that come only when asked for, a stand-in gamepad,
// and a count of the notes that sound.

let [waiting, now] = [[], 0];
window.requestAnimationFrame = (callback) => waiting.push(callback);

const script = (path) => new URL(`js/${path}`, document.querySelector("[rel=icon]").href).href;

window.rig = {
  notes: 0,
  pad: {
    mapping: "standard",
    axes: [0, 0],
    buttons: Array.from({ length: 17 }, () => ({ pressed: false })),
  },

  /** One frame, this many ticks after the last. */
  async frame(ticks) {
    now += (ticks * 1000) / 30 + 1e-6;
    for (const callback of waiting.splice(0)) callback(now);
    // The game's promises settle without a turn of the event loop, in which the browser would paint.
    for (let hops = 0; hops < 20; hops++) await undefined;
  },

  async pass(ticks) {
    for (let left = ticks; left > 0; left -= 15) await this.frame(Math.min(left, 15));
  },

  /** Whether anything that the one selector finds lies over anything that the other does. */
  overlap(...selectors) {
    const [ones, others] = selectors.map((selector) =>
      [...document.querySelectorAll(selector)].map((part) => part.getBoundingClientRect()),
    );
    const meet = (a, b) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return ones.some((one) => others.some((other) => meet(one, other)));
  },

  /** Those of the hints that cannot be read whole, when filled with the longest words. */
  async cutOff(hints) {
    const { gettext, interpolate } = await import(script("i18n.js"));
    const { deviceWords, goalWords, itemName } = await import(script("game/words.js"));
    const { aim } = goalWords({ setup: { goal: "search" }, rules: {} });
    const numbers = { weight: 3, enough: 80, percent: 79 };
    const values = { ...deviceWords("gamepad"), ...numbers, name: itemName("medkit"), aim };
    const [hint, words] = [document.querySelector(".game-hint"), new Range()];
    const within = (inner, outer) =>
      inner.top >= outer.top - 1 &&
      inner.bottom <= outer.bottom + 1 &&
      inner.left >= outer.left &&
      inner.right <= outer.right;
    const texts = hints.map((text) => interpolate(gettext(text), values));
    return texts.filter((text) => {
      hint.textContent = text;
      words.selectNodeContents(hint);
      const frames = [hint, hint.parentElement].map((part) => part.getBoundingClientRect());
      return !frames.every((frame) => within(words.getBoundingClientRect(), frame));
    });
  },

  /** Puts a parcel in the participant's outbox, as an earlier page might have. */
  async send(parcel) {
    const { send } = await import(script("participant/outbox.js"));
    await send(parcel);
  },

  /** Lets tests read the world that the page plays. */
  async spy() {
    const { World } = await import(script("scavenge/world.js"));
    const { step } = World.prototype;
    World.prototype.step = function (...keys) {
      Object.assign(window.rig, { world: this, keys: keys[0] });
      step.apply(this, keys);
    };
  },

  /** Follows the page's run up to a tick, and seeks there in a replay, both as its second seat. */
  async showSecondSeat(tick) {
    const { follow, replayer } = await import(script("game/adapter.js"));
    const data = JSON.parse(document.getElementById("game-data").textContent);
    const [game, keys] = [{ ...data, seat: 1, others: [data.keys] }, data.others[0]];
    const holder = (id) =>
      document.body.appendChild(Object.assign(document.createElement("div"), { id }));
    follow(
      holder("followed"),
      { ...game, others: [] },
      { keys, others: [data.keys.slice(0, tick)] },
    );
    (await replayer(game))(holder("replayed"), keys).seek(tick / 30);
  },

  /** Plays the page's game anew for five seconds, as a study would, and keeps what it reports. */
  async playReported() {
    const { playRun } = await import(script("game/play.js"));
    const { setup, art } = JSON.parse(document.getElementById("game-data").textContent);
    Object.assign(setup.rules, { seconds: 5, scouting_seconds: 0 });
    const container = document.getElementById("game");
    container.replaceChildren();
    this.flags = [];
    this.result = playRun(container, { setup, art, onFlag: (flag) => this.flags.push(flag) });
  },
};

navigator.getGamepads = () => [null, window.rig.pad];

const { start } = OscillatorNode.prototype;
OscillatorNode.prototype.start = function (when) {
  window.rig.notes++;
  start.call(this, when);
};
