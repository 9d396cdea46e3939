// The page on which a note is coded, by keyboard.

import { showMoment } from "./moment.js";

const form = document.getElementById("coding");
const press = (id) => document.getElementById(id)?.click();
const BUTTONS = {
  Enter: "next",
  ArrowRight: "skip",
  ArrowLeft: "back",
  " ": "watch",
  ".": "listen",
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || isTheFocusedControls(event)) return;
  const box = [...form.querySelectorAll("[data-key]")].find((b) => b.dataset.key === keyOf(event));
  if (!box && !BUTTONS[event.key]) return;
  event.preventDefault();
  // A key that is held down must not mark note after note as read.
  if (event.repeat) return;
  if (box) box.click();
  else press(BUTTONS[event.key]);
});

function isTheFocusedControls({ key, target }) {
  if (key === "Enter") return target.matches("a, button:not([type=button])");
  if (key === " ") return target.matches("button, input, video");
  return key.startsWith("Arrow") && target.matches("video");
}

/** Shift decides a letter's case, and Caps Lock does not. */
const keyOf = ({ key, shiftKey }) => (shiftKey ? key.toUpperCase() : key.toLowerCase());

document.getElementById("listen")?.addEventListener("click", () => {
  const voice = form.querySelector("audio");
  voice.load();
  voice.play().catch(() => {});
});

showMoment(document.getElementById("footage"), document.getElementById("watch"));
