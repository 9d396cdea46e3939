// A stick for the left thumb and a button for the right. Each owns its whole side of the screen,
// as a thumb cannot feel where the picture of it ends.

import { USE } from "../../scavenge/keys.js";
import { element } from "../dom.js";
import { keysToward } from "./presses.js";

const DEAD_ZONE = 0.22;

/** Without a `useLabel` there is no button, and the stick has both sides. */
export function touchPad(presses, controls, useLabel) {
  const pad = element("div", "game-pad", stickSide(presses, controls));
  if (useLabel) pad.append(useSide(presses, controls, useLabel));
  pad.setAttribute("aria-hidden", "true");
  // Safari zooms and magnifies in spite of `touch-action`, and a long press opens a menu.
  for (const type of ["touchstart", "touchmove", "contextmenu"]) {
    controls.listen(pad, type, (event) => event.cancelable && event.preventDefault());
  }
  return pad;
}

function stickSide(presses, controls) {
  const knob = element("span");
  const stick = element("div", "game-stick", knob);
  const side = element("div", "game-side", stick);
  let [origin, radius] = [[0, 0], 1];

  const move = ({ clientX, clientY }) => {
    const [x, y] = [(clientX - origin[0]) / radius, (clientY - origin[1]) / radius];
    const reach = (0.6 * radius) / Math.max(0.6, Math.hypot(x, y));
    knob.style.translate = `${x * reach}px ${y * reach}px`;
    presses.hold("stick", keysToward(x, y, DEAD_ZONE));
  };
  const down = (event) => {
    const { left, top, width } = stick.getBoundingClientRect();
    radius = width / 2;
    origin = [left + radius, top + radius];
    const [x, y] = [event.clientX - origin[0], event.clientY - origin[1]];
    if (Math.hypot(x, y) > radius) {
      // The stick comes to a thumb that misses it.
      stick.style.translate = `${x}px ${y}px`;
      origin = [event.clientX, event.clientY];
    }
    move(event);
  };
  const up = () => {
    stick.style.translate = "";
    knob.style.translate = "";
    presses.hold("stick", 0);
  };
  followFinger(side, controls, { down, move, up });
  return side;
}

function useSide(presses, controls, label) {
  const side = element("div", "game-side", element("div", "game-use", label));
  side.style.setProperty("--letters", label.length);
  followFinger(side, controls, {
    down: () => presses.hold("use", USE),
    up: () => presses.hold("use", 0),
  });
  return side;
}

/** Follows the latest finger that came down on `side`, wherever it slides. */
function followFinger(side, controls, { down, move, up }) {
  let finger;
  const lift = () => {
    finger = undefined;
    side.classList.remove("game-held");
    up();
  };
  controls.listen(side, "pointerdown", (event) => {
    lift();
    finger = event.pointerId;
    side.classList.add("game-held");
    down(event);
  });
  const mine = (handle) => (event) => event.pointerId === finger && handle?.(event);
  const options = { signal: controls.signal };
  window.addEventListener("pointermove", mine(move), options);
  window.addEventListener("pointerup", mine(lift), options);
  window.addEventListener("pointercancel", mine(lift), options);
}
