// A round of a web build, as a study's page asks for it: see docs/extending.md.

import { element } from "../game/dom.js";
import { gettext, interpolate } from "../i18n.js";
import { Reel } from "./reel.js";
import { runBuild, setupOf } from "./sandbox.js";

// The page's own watch would take the frame's focus for a pause.
export const watchesAttention = true;

export async function play(container, game, { onStart, onTick, onFlag, signal, tab }) {
  if (!game.address) throw new Error("no build has been uploaded for this step");
  const card = element("div", "build-card", element("p", "", gettext("The game is loading…")));
  const [stage, clock] = [element("div", "build-stage", card), element("progress", "build-clock")];
  Object.assign(clock, { max: game.run.rules.seconds * 30, ariaLabel: gettext("Time left") });
  clock.value = clock.max;
  await loadStyles();
  container.append(element("div", "build", stage, clock));

  // A preview has no tab, and stores nothing.
  const reel = tab ? new Reel(game.film, tab) : null;
  const attention = new AbortController();
  // Nobody is ever shown a practice, so a judge's browser need not be able to film.
  const setup = { ...setupOf(game.run), unfilmed: Boolean(tab) && !game.counts };
  const ending = await runBuild(stage, game.address, setup, {
    signal,
    async onReady() {
      await pressStart(card);
      await onStart?.();
      card.hidden = true;
      watchAttention(attention.signal, onFlag);
    },
    onTick({ ticks, over, place }) {
      if (reel?.refusal) throw new Error(reel.refusal);
      clock.value = clock.max - ticks;
      onTick({ key: ".", over, place });
    },
    onPicture: (parts) => reel?.add(parts),
  }).finally(() => attention.abort());
  await reel?.close(ending.report);

  const { points } = ending.report;
  const score = Number.isFinite(points) ? { points: +points.toFixed(2) } : null;
  const actions = element("div", "");
  card.replaceChildren(
    element("h2", "", gettext("The round is over")),
    element("p", "", score ? interpolate(gettext("Your score: %(points)s"), score) : ""),
    actions,
  );
  card.hidden = false;
  // An encoder that fell behind makes a film as jerky as a slow display does.
  const isJerky = !setup.unfilmed && ending.picturesASecond < (game.least_fps ?? 0);
  return { device: ending.device, fps: isJerky ? ending.picturesASecond : ending.fps, actions };
}

function loadStyles() {
  const href = new URL("../../css/builds.css", import.meta.url);
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  document.head.append(link);
  return new Promise((onload, reject) => {
    Object.assign(link, { onload, onerror: () => reject(new Error("the styles did not load")) });
  });
}

function pressStart(card) {
  const button = element("button", "primary", gettext("Start"));
  card.replaceChildren(button);
  button.focus();
  return new Promise((resolve) => button.addEventListener("click", resolve));
}

/** The focus is asked for, because a window hears nothing when one of its frames loses it. */
function watchAttention(signal, onFlag) {
  const check = () => {
    if (document.hidden) onFlag("hidden");
    else if (!document.hasFocus()) onFlag("paused");
  };
  const timer = setInterval(check, 250);
  signal.addEventListener("abort", () => clearInterval(timer));
  document.addEventListener("visibilitychange", check, { signal });
}
