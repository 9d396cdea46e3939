// Before consent: can this browser do what the study needs?

const form = document.getElementById("step");

// A browser that says it is driven by a program enrols as simulated.
if (navigator.webdriver) form.elements.automated.value = "true";

// Going Back from the next page then keeps the key to their data. A bookmark of this one has none.
form.addEventListener("submit", () => {
  const address = new URL(location);
  address.searchParams.set("visit.key", form.elements["visit.key"].value);
  history.replaceState(null, "", address);
});

function turnAway(notice) {
  [form.hidden, notice.hidden] = [true, false];
}

const unfit = document.getElementById("unfit");
const playsClips = document.createElement("video").canPlayType('video/mp4; codecs="avc1.64001f"');
const isRecent = CSS.supports("selector(:has(a))") && CSS.supports("selector(&)");
if (!isRecent || (form.dataset.phase === "judge" ? !playsClips : !globalThis.WebSocket)) {
  turnAway(unfit);
}

/** As in builds/lookalike.js. A page that is no secure context has no encoder. */
async function canFilm() {
  const format = { codec: "vp8", width: 960, height: 540, framerate: 30, bitrate: 3_000_000 };
  return (await globalThis.VideoEncoder?.isConfigSupported(format))?.supported;
}

/** The median, which neither a new connection nor one hiccup moves. */
async function roundTrip() {
  const times = [];
  while (times.length < 7) {
    const began = performance.now();
    await fetch(import.meta.url, { method: "HEAD", cache: "no-store" });
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[3];
}

const agree = form.querySelector("button.primary");
const lagging = document.getElementById("lagging");
agree.disabled = true;
if ("filmed" in form.dataset && !(await canFilm().catch(() => false))) turnAway(unfit);
if (lagging && !form.hidden) {
  const milliseconds = await roundTrip().catch(() => Number.POSITIVE_INFINITY);
  if (milliseconds > Number(lagging.dataset.limit)) turnAway(lagging);
}
agree.disabled = form.hidden;
