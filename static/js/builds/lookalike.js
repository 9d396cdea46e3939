// A web build's whole interface to Lookalike: see docs/builds.md. Load it before any other script.
// It runs in the build's sandbox, so nothing that it sends is trusted.

(() => {
  const [WIDTH, HEIGHT, TICKS_PER_SECOND] = [960, 540, 30];
  const TICKS_A_PLACE = 3;
  const MAX_EVENTS = 5000;
  // A longer freeze is not caught up on: the player could neither see nor steer.
  const LONGEST_FRAME_MS = 500;
  // Pictures that wait, in 60 and 120 MB. Past either a person's are dropped, and an agent waits.
  const [MOST_TO_CONVERT, MOST_TO_ENCODE] = [30, 150];
  // VP8's own. Untagged pictures count as BT.709, which a browser is free to convert.
  const BT601 = {
    matrix: "smpte170m",
    primaries: "smpte170m",
    transfer: "smpte170m",
    fullRange: false,
  };

  // Outside a study it films nothing, and takes its setup from the address: ?agent=random&seed=7
  const given = new URLSearchParams(location.hash.slice(1)).get("lookalike");
  const asked = Object.fromEntries(new URLSearchParams(location.search));
  const setup = given ? JSON.parse(given) : { level: "default", seed: 1, seconds: 30, ...asked };
  const lastTick = setup.seconds * TICKS_PER_SECOND - 1;
  const skipped = new Set(setup.dropped);
  const tell = (type, content) => given && parent.postMessage({ ...content, type }, "*");

  const report = { places: [], events: [], points: null, canvas: null };
  let [canvas, camera, place, begin] = [];
  let [tick, frames, elapsed] = [-1, 0, 0];
  let [finishing, over] = [false, false];
  const begun = new Promise((resolve) => {
    begin = resolve;
  });

  function number(value, name) {
    if (!Number.isFinite(value)) throw new TypeError(`Lookalike: ${name} is ${value}, no number`);
    return value;
  }
  const share = (value, name) => +Math.min(Math.max(number(value, name), 0), 1).toFixed(4);

  const Lookalike = {
    level: setup.level,
    seed: Number(setup.seed),
    agent: setup.agent ?? null,
    agentSeed: Number(setup.agentSeed ?? 1),
    seconds: Number(setup.seconds),
    started: false,

    ready(element = document.querySelector("canvas")) {
      if (!(element instanceof HTMLCanvasElement)) throw new TypeError("Lookalike: no canvas");
      if (!canvas) {
        canvas = element;
        if (!given) start();
        else if (setup.unfilmed) tell("ready");
        else openCamera().then(() => tell("ready"), fail);
      }
      return begun;
    },
    position(x, y) {
      place = [share(x, "x"), share(y, "y")];
    },
    event(kind) {
      const name = String(kind).toLowerCase().replaceAll(" ", "-");
      if (!/^[a-z][a-z0-9_-]{0,29}$/.test(name)) {
        throw new TypeError(`Lookalike: an event needs a short name in Latin letters, not ${kind}`);
      }
      if (Lookalike.started && report.events.length < MAX_EVENTS) {
        report.events.push([tick + 1, name, ...(place ?? [0, 0])]);
      }
    },
    score(points) {
      report.points = Math.min(Math.max(number(points, "the score"), -1e12), 1e12);
    },
    finish(points) {
      if (points !== undefined) Lookalike.score(points);
      finishing = true;
    },
  };
  window.Lookalike = Lookalike;

  function start() {
    Lookalike.started = true;
    canvas.focus();
    begin();
  }

  function abort(cause) {
    tell("failed", { cause: String(cause) });
    over = true;
  }

  // Once the round is over, only a fault of the filming can spoil it.
  const fail = (cause) => over || abort(cause);

  // The film

  async function openCamera() {
    // As in static/js/consent.js.
    const format = { codec: "vp8", width: WIDTH, height: HEIGHT, framerate: TICKS_PER_SECOND };
    const config = { ...format, bitrate: 3_000_000 };
    if (!(await window.VideoEncoder?.isConfigSupported(config))?.supported) {
      throw new Error("this browser cannot film: it lacks WebCodecs, or the site lacks HTTPS");
    }
    const encoder = new VideoEncoder({
      error: abort,
      output(chunk) {
        const bytes = new Uint8Array(chunk.byteLength);
        chunk.copyTo(bytes);
        tell("picture", { tick: Math.round((chunk.timestamp * TICKS_PER_SECOND) / 1e6), bytes });
      },
    });
    encoder.configure(config);
    const source = new Blob([`(${converter})(${WIDTH}, ${HEIGHT})`], { type: "text/javascript" });
    const worker = new Worker(URL.createObjectURL(source));
    worker.onerror = ({ message }) => abort(message ?? "the filming could not start");
    await new Promise((resolve) => {
      worker.onmessage = resolve;
    });
    // A sandbox's worker is no secure context, and so cannot have the encoder too.
    worker.onmessage = ({ data }) => encode(data).catch(abort);
    camera = { encoder, worker, converting: 0, sent: null };
  }

  /** The game's thread only takes a snapshot. Reading and converting it would cost frames. */
  function film(tick, ending) {
    camera.converting++;
    camera.sent = Promise.all([createImageBitmap(canvas), camera.sent]).then(
      ([snapshot]) => camera.worker.postMessage({ tick, ending, snapshot }, [snapshot]),
      abort,
    );
  }

  const isBehind = () =>
    camera?.converting >= MOST_TO_CONVERT || camera?.encoder.encodeQueueSize >= MOST_TO_ENCODE;

  async function encode({ tick, ending, planes }) {
    const duration = 1e6 / TICKS_PER_SECOND;
    const times = { timestamp: Math.round(tick * duration), duration: Math.round(duration) };
    const layout = { format: "I420", codedWidth: WIDTH, codedHeight: HEIGHT };
    const picture = new VideoFrame(planes, { ...layout, ...times, colorSpace: BT601 });
    camera.converting--;
    camera.encoder.encode(picture);
    picture.close();
    if (!ending) return;
    await camera.encoder.flush();
    tell("finished", { tick, ...ending });
  }

  /** The whole of the worker, so it can use nothing around it. */
  function converter(WIDTH, HEIGHT) {
    const sheet = new OffscreenCanvas(WIDTH, HEIGHT).getContext("2d", { willReadFrequently: true });
    self.onmessage = ({ data: { snapshot, ...label } }) => {
      const scale = Math.min(WIDTH / snapshot.width, HEIGHT / snapshot.height);
      const [width, height] = [snapshot.width * scale, snapshot.height * scale];
      sheet.fillRect(0, 0, WIDTH, HEIGHT);
      sheet.drawImage(snapshot, (WIDTH - width) / 2, (HEIGHT - height) / 2, width, height);
      snapshot.close();
      const planes = toYuv(sheet.getImageData(0, 0, WIDTH, HEIGHT).data);
      postMessage({ ...label, planes }, [planes.buffer]);
    };
    postMessage("ready");

    /** BT.601. The tint of a browser's or a graphics card's own way would tell them apart. */
    function toYuv(rgba) {
      const planes = new Uint8Array(WIDTH * HEIGHT * 1.5);
      let chroma = WIDTH * HEIGHT;
      for (let at = 0, from = 0; at < WIDTH * HEIGHT; at++, from += 4) {
        planes[at] = (66 * rgba[from] + 129 * rgba[from + 1] + 25 * rgba[from + 2] + 4224) >> 8;
      }
      for (let row = 0; row < HEIGHT; row += 2) {
        for (let at = row * WIDTH * 4, end = at + WIDTH * 4; at < end; at += 8, chroma++) {
          const below = at + WIDTH * 4;
          const red = rgba[at] + rgba[at + 4] + rgba[below] + rgba[below + 4];
          const green = rgba[at + 1] + rgba[at + 5] + rgba[below + 1] + rgba[below + 5];
          const blue = rgba[at + 2] + rgba[at + 6] + rgba[below + 2] + rgba[below + 6];
          planes[chroma] = (112 * blue - 38 * red - 74 * green + 131584) >> 10;
          planes[chroma + (WIDTH * HEIGHT) / 4] =
            (112 * red - 94 * green - 18 * blue + 131584) >> 10;
        }
      }
      return planes;
    }
  }

  // The device: that which was in use on the most ticks. A mouse counts as part of the keyboard.

  const ticksUsed = { keyboard: 0, touch: 0, gamepad: 0 };
  // A tap can be over before the next tick.
  const [held, tapped] = [new Map(), new Set()];
  const nameOf = (event) => event.code ?? event.pointerId;

  function hold(event) {
    const device = ["touch", "pen"].includes(event.pointerType) ? "touch" : "keyboard";
    held.set(nameOf(event), device);
    tapped.add(device);
  }
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, hold, true);
  for (const type of ["keyup", "pointerup", "pointercancel"]) {
    addEventListener(type, (event) => held.delete(nameOf(event)), true);
  }
  addEventListener("blur", () => held.clear());

  // Past the first stick, an axis may be a trigger that rests at -1.
  const isInUse = (pad) =>
    pad?.buttons.some(({ pressed }) => pressed) ||
    pad?.axes.slice(0, 2).some((tilt) => Math.abs(tilt) > 0.5);

  function noteDevices() {
    if ([...(navigator.getGamepads?.() ?? [])].some(isInUse)) tapped.add("gamepad");
    for (const device of new Set([...held.values(), ...tapped])) ticksUsed[device]++;
    tapped.clear();
  }

  function mostUsedDevice() {
    const likeliest = matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard";
    const more = (most, device) => (ticksUsed[device] > ticksUsed[most] ? device : most);
    return Object.keys(ticksUsed).reduce(more, likeliest);
  }

  // The clock. The build's own frames go through it, so that each is filmed just after it is drawn.

  const nextFrame = requestAnimationFrame.bind(window);
  const realNow = performance.now.bind(performance);
  const callbacks = new Map();
  let [handles, before] = [0, null];
  window.requestAnimationFrame = (callback) => {
    callbacks.set(++handles, callback);
    return handles;
  };
  window.cancelAnimationFrame = (handle) => callbacks.delete(handle);

  function frame(now) {
    try {
      for (const [handle, callback] of [...callbacks]) if (callbacks.delete(handle)) callback(now);
      if (Lookalike.started) advance(now);
    } catch (error) {
      fail(error);
      throw error;
    }
  }

  function advance(now) {
    if (before !== null) {
      frames++;
      elapsed += Math.min(now - before, LONGEST_FRAME_MS);
    }
    before = now;
    // With a quarter of a tick to spare, a display's jitter does not move a frame into another.
    const due = Math.min(Math.floor((elapsed * TICKS_PER_SECOND) / 1000 + 0.25), lastTick);
    if (due === tick) return;
    tick = due;
    noteDevices();
    while (place && report.places.length * TICKS_A_PLACE <= tick) report.places.push(place);
    if (finishing || tick === lastTick) return end();
    if (camera && !skipped.has(tick) && !isBehind()) film(tick);
    tell("tick", { tick, place });
  }

  function end() {
    over = true;
    report.canvas = [canvas.width, canvas.height];
    const fps = frames ? (frames * 1000) / elapsed : TICKS_PER_SECOND;
    const ending = structuredClone({ report, device: mostUsedDevice(), fps });
    if (camera) film(tick, ending);
    else tell("finished", { tick, ...ending });
  }

  function followTheDisplay(now) {
    if (over) return;
    nextFrame(followTheDisplay);
    frame(now);
  }

  /** An agent's time passes in equal steps, so its film is as smooth on any computer. */
  function keepOwnTime(step) {
    const [origin, date] = [Math.ceil(realNow()), Date.now() - realNow()];
    let steps = 0;
    performance.now = () => origin + steps * step;
    Date.now = () => Math.floor(date + performance.now());
    (function turn() {
      if (over) return;
      setTimeout(turn, step);
      if (isBehind()) return;
      steps++;
      frame(performance.now());
    })();
  }

  if (setup.fps) keepOwnTime(1000 / setup.fps);
  else nextFrame(followTheDisplay);
  if (!given) return;

  // The sandbox

  const provide = (owner, name, value) =>
    Object.defineProperty(owner, name, { configurable: true, get: () => value, set() {} });

  function storage() {
    const items = {};
    const methods = {
      getItem: (key) => (Object.hasOwn(items, key) ? String(items[key]) : null),
      setItem: (key, value) => void Object.assign(items, { [key]: String(value) }),
      removeItem: (key) => void delete items[key],
      clear: () => Object.keys(items).forEach(methods.removeItem),
      key: (index) => Object.keys(items)[index] ?? null,
      get length() {
        return Object.keys(items).length;
      },
    };
    return Object.setPrototypeOf(items, methods);
  }

  // Each of these throws as soon as it is looked at, which engines do not expect.
  for (const name of ["localStorage", "sessionStorage"]) provide(window, name, storage());
  provide(document, "cookie", "");
  delete window.caches;
  delete Navigator.prototype.serviceWorker;
  // Not every browser lets a policy forbid it.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) delete window[name];
  // The frame has one size everywhere, so with this the canvas has too.
  provide(window, "devicePixelRatio", 1);

  // Or WebGL would clear a picture that the build does not draw anew in every frame.
  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
  };

  addEventListener("message", ({ source, data }) => {
    if (source === parent && data === "start" && canvas && !Lookalike.started) start();
  });
  addEventListener(
    "error",
    ({ target, message }) => {
      if (target instanceof HTMLScriptElement) {
        fail(`the script ${target.getAttribute("src")}, or one that it imports, did not load`);
      } else if (target === window && !message.startsWith("ResizeObserver")) fail(message);
    },
    true,
  );
  // Engines leave it unhandled when a browser refuses sound, storage or the pointer's lock.
  addEventListener("unhandledrejection", ({ reason }) => {
    if (!(reason instanceof DOMException)) fail(reason);
  });
  addEventListener("securitypolicyviolation", ({ blockedURI }) => tell("blocked", { blockedURI }));
  addEventListener("webglcontextlost", () => fail("the graphics card lost the game"), true);
  setInterval(() => tell("alive"), 1000);
  tell("alive");
})();
