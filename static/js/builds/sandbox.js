// One run of a build in its frame. Whatever comes from there may be wrong, or hostile.

const [WIDTH, TICKS_PER_SECOND] = [960, 30];
const HANGS_AFTER_SECONDS = 15;
// From the frame's `load`, by when its scripts have run.
const GREETS_WITHIN_SECONDS = 5;
// As in replays/builds/films.py.
const MAX_BYTES_A_SECOND = 1_125_000;
const MAX_REPORT_LETTERS = 1_000_000;
const DEVICES = ["keyboard", "touch", "gamepad"];

/**
 * `setup` has `level`, `seed`, `seconds` and `load_seconds`, may have `unfilmed`, and for an agent
 * has `agent`, `agentSeed`, `fps` and `dropped`. The hooks are optional. `onReady` may hold the
 * start back with a promise, and each picture comes as the parts of an IVF frame. Resolves to the
 * run's ending, or rejects with why the build failed.
 */
export async function runBuild(stage, address, setup, hooks) {
  const frame = Object.assign(document.createElement("iframe"), {
    title: document.title,
    allow: "autoplay *; gamepad *",
    // The address of a participant's page may hold their key.
    referrerPolicy: "no-referrer",
    src: `${address}#${new URLSearchParams({ lookalike: JSON.stringify(setup) })}`,
  });
  frame.setAttribute("sandbox", "allow-scripts allow-pointer-lock");
  // It is only ever scaled, so that a build lays itself out alike on every screen.
  const fitting = new ResizeObserver(() => {
    frame.style.transform = `scale(${stage.clientWidth / WIDTH})`;
  });
  fitting.observe(stage);
  const over = new AbortController();
  try {
    return await new Promise((resolve, reject) => {
      const fail = (cause) => reject(new Error(cause));
      hooks.signal?.addEventListener("abort", () => fail("the run was stopped"), over);
      const run = new Run(frame, setup, hooks, { resolve, fail, signal: over.signal });
      addEventListener("message", (event) => run.hear(event), over);
      stage.prepend(frame);
    });
  } finally {
    over.abort();
    fitting.disconnect();
    frame.remove();
  }
}

class Run {
  #state = "loading";
  #ticks = 0;
  #lastPicture = -1;
  #pictures = 0;
  #bytes = 0;
  // In seconds that this page was in view: a hidden frame is slowed down through no fault of its own.
  #clock = 0;
  #loadedAt = null;
  #heardAt = null;

  constructor(frame, setup, hooks, { resolve, fail, signal }) {
    Object.assign(this, { frame, setup, hooks, resolve, fail });
    frame.addEventListener("load", () => {
      if (this.#loadedAt !== null) fail("the build left its page");
      this.#loadedAt = this.#clock;
    });
    const watch = setInterval(() => document.hidden || this.#check(++this.#clock), 1000);
    signal.addEventListener("abort", () => clearInterval(watch));
    // A click beside the frame takes the keys from it.
    const refocus = () => this.#state === "playing" && !setup.agent && frame.focus();
    addEventListener("click", refocus, { signal });
  }

  #check(now) {
    if (this.#state !== "loading") {
      if (now - this.#heardAt > HANGS_AFTER_SECONDS) this.fail("the build hangs");
    } else if (this.#heardAt === null && now - (this.#loadedAt ?? now) > GREETS_WITHIN_SECONDS) {
      this.fail("index.html could not be loaded, or does not load lookalike.js");
    } else if (now > this.setup.load_seconds) {
      this.fail(`the build did not call Lookalike.ready within ${this.setup.load_seconds} s`);
    }
  }

  async hear({ source, data }) {
    if (source !== this.frame.contentWindow) return;
    this.#heardAt = this.#clock;
    try {
      if (data?.type === "failed") this.fail(String(data.cause).replace(/^Error: /, ""));
      else if (data?.type === "blocked") this.hooks.onBlocked?.(String(data.blockedURI));
      else if (this.#state === "loading" && data?.type === "ready") await this.#start();
      else if (this.#state !== "playing") return;
      else if (data?.type === "tick") this.#reach(data);
      else if (data?.type === "picture") this.#take(data);
      else if (data?.type === "finished") this.#finish(data);
    } catch (error) {
      this.fail(error.message);
    }
  }

  async #start() {
    this.#state = "ready";
    await this.hooks.onReady?.();
    this.#state = "playing";
    if (!this.setup.agent) this.frame.focus();
    this.frame.contentWindow?.postMessage("start", "*");
  }

  #isAfter(tick, earlier) {
    return Number.isInteger(tick) && tick > earlier && tick < this.setup.seconds * TICKS_PER_SECOND;
  }

  #reach({ tick, place }, isLast = false) {
    expect(this.#isAfter(tick, this.#ticks - 1), "time");
    while (this.#ticks <= tick) {
      const over = this.#ticks++ === tick && isLast;
      this.hooks.onTick?.({ ticks: this.#ticks, over, place });
    }
  }

  #take({ tick, bytes }) {
    expect(bytes instanceof Uint8Array && this.#isAfter(tick, this.#lastPicture), "picture");
    this.#bytes += bytes.length;
    expect(this.#bytes < (this.setup.seconds + 2) * MAX_BYTES_A_SECOND, "amount of film");
    this.#lastPicture = tick;
    this.#pictures++;
    const head = new DataView(new ArrayBuffer(12));
    head.setUint32(0, bytes.length, true);
    head.setUint32(4, tick, true);
    this.hooks.onPicture?.([head, bytes]);
  }

  #finish({ tick, report, device, fps }) {
    expect(this.setup.unfilmed || tick === this.#lastPicture, "end of its film");
    expect(
      report instanceof Object && JSON.stringify(report).length < MAX_REPORT_LETTERS,
      "report",
    );
    expect(DEVICES.includes(device) && fps > 0 && fps < 10_000, "device");
    this.#reach({ tick }, true);
    this.#state = "over";
    const picturesASecond = (this.#pictures / this.#ticks) * TICKS_PER_SECOND;
    this.resolve({ report, device, fps, picturesASecond, ticks: this.#ticks });
  }
}

function expect(isSound, what) {
  if (!isSound) throw new Error(`the build sent an impossible ${what}`);
}

/** From the fields of a stored run. */
export const setupOf = ({ level, seed, rules }) => ({
  level: level.name,
  seed,
  seconds: rules.seconds,
  load_seconds: rules.load_seconds,
});
