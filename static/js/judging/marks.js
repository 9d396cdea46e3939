// Marking a clip as human-like or machine-like, for as long as a key or a button is held.

import { onChange } from "../game/dom.js";
import { keyName } from "../typing.js";
import { lane } from "./timeline.js";

const MAX_STRETCHES = 1000;
// What a short press marks.
const LEAST_SECONDS = 0.5;

export function takeMarks(panel, { player, lanes, form, draft }) {
  const buttons = [...panel.querySelectorAll("[data-key]")];
  const undo = panel.querySelector(".undo");
  const stretches = draft.read("stretches") ?? [];
  const draw = onChange(lane(lanes, "marked", player.seconds));
  let held = null;

  const heldStretch = () => [
    held.start,
    Math.min(Math.max(player.time, held.start + LEAST_SECONDS), player.seconds),
    held.button.dataset.seems === "human-like",
  ];

  function show() {
    const all = held ? [...stretches, heldStretch()] : stretches;
    draw(all.map(([start, end, human]) => [start, end, human ? "human-like" : "machine-like"]));
    for (const button of buttons) button.classList.toggle("held", button === held?.button);
    undo.disabled = !stretches.length;
  }

  function keep() {
    form.elements.stretches.value = JSON.stringify(stretches);
    draft.write("stretches", stretches);
    show();
  }

  function press(button) {
    release();
    const begun = player.playing || player.time > 0;
    if (panel.inert || !begun || player.ended || stretches.length >= MAX_STRETCHES) return;
    held = { button, start: player.time };
    show();
  }

  function release(button = held?.button) {
    if (!held || held.button !== button) return;
    stretches.push(heldStretch());
    held = null;
    keep();
  }

  for (const button of buttons) {
    const isItsKey = (event) => keyName(event) === button.dataset.key;
    document.addEventListener("keydown", (event) => {
      const typing = event.target.matches("textarea, [type=text], [type=number]");
      const shortcut = event.ctrlKey || event.metaKey || event.altKey;
      if (isItsKey(event) && !(event.repeat || typing || shortcut)) press(button);
    });
    document.addEventListener("keyup", (event) => isItsKey(event) && release(button));
    button.addEventListener("pointerdown", (event) => {
      button.setPointerCapture(event.pointerId);
      press(button);
    });
    button.addEventListener("lostpointercapture", () => release(button));
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    // Enter, Space and screen readers click without a pointer.
    button.addEventListener("click", (event) => {
      if (event.detail) return;
      press(button);
      release();
    });
  }
  undo.addEventListener("click", () => {
    stretches.pop();
    keep();
  });
  for (const type of ["blur", "pagehide"]) window.addEventListener(type, () => release());
  form.addEventListener("submit", () => release());
  player.addEventListener("seeking", () => release());
  player.addEventListener("change", () => (held && player.ended ? release() : show()));
  keep();
}
