// A player's buttons, track and keys.

import { onChange } from "../game/dom.js";
import { gettext, interpolate } from "../i18n.js";
import { clock, lane } from "./timeline.js";

const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
const BACK_SECONDS = 3;
const SIDEWAYS = matchMedia("(orientation: landscape) and (height <= 30rem)");

export function showControls(root, player) {
  const [toggle, back, slider, time] = [".toggle", ".back", ".track input", ".time"].map((part) =>
    root.querySelector(part),
  );
  const drawPlayed = onChange(lane(root.querySelector(".lanes"), "played", player.seconds));
  const showState = onChange((state) => {
    root.dataset.state = state;
    toggle.setAttribute("aria-label", player.playing ? gettext("Pause") : gettext("Play"));
    for (const control of [toggle, back, slider]) control.disabled = state === "waiting";
  });
  const showTime = onChange((now) => {
    const times = { now, all: clock(Math.round(player.seconds)) };
    time.textContent = `${times.now} / ${times.all}`;
    slider.setAttribute("aria-valuetext", interpolate(gettext("%(now)s of %(all)s"), times));
  });

  slider.max = player.seconds;
  player.addEventListener("change", () => {
    slider.value = player.time;
    showState(stateOf(player));
    showTime(clock(player.ended ? Math.round(player.seconds) : player.time));
    drawPlayed(player.played);
    root.classList.toggle("stalled", player.stalled);
  });

  player.addEventListener("play", () => bringIntoView(root));
  toggle.addEventListener("click", () => player.toggle());
  back.addEventListener("click", () => player.seek(player.time - BACK_SECONDS));
  slider.addEventListener("input", () => player.seek(slider.valueAsNumber));
  for (const screen of root.querySelectorAll(".screen")) {
    screen.addEventListener("click", (event) => {
      // A note that is being written takes the click for its place.
      if (event.defaultPrevented) return;
      player.toggle();
      toggle.focus({ preventScroll: true });
    });
  }
  root.querySelector(".controls").addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) player.seek(player.time + ARROWS[event.key]);
    else if (event.key === " " && event.target === slider) player.toggle();
    else return;
    event.preventDefault();
  });
}

export function bringIntoView(root) {
  const pair = root.closest(".pair, .lineup");
  if (pair) {
    // All clips if they fit, and else the one that plays.
    for (const scope of [pair, root]) {
      const [first, ...others] = scope.querySelectorAll(".player h2, .controls");
      const top = scope.querySelector('.enlarge[aria-pressed="true"]') ?? first;
      for (const edge of [others.at(-1), top]) edge.scrollIntoView({ block: "nearest" });
    }
  } else if (SIDEWAYS.matches) {
    // On a phone held sideways, there is room for nothing else.
    root.scrollIntoView();
  }
}

/** While nothing has the focus, Space is for the first clip that is still to be watched. */
export function playBySpace(players) {
  document.addEventListener("keydown", (event) => {
    if (event.key !== " " || event.target !== document.body) return;
    event.preventDefault();
    const wanted = players.find((each) => each.playing) ?? players.find((each) => each.missing[0]);
    if (!event.repeat) (wanted ?? players[0]).toggle();
  });
}

function stateOf(player) {
  if (player.waiting) return "waiting";
  if (player.playing) return "playing";
  if (player.ended) return "ended";
  return player.time ? "paused" : "ready";
}
