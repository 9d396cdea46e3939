// A person steers with the arrow keys, with WASD, or by dragging a finger.

const held = new Set();
const axis = (less, more) => more.some(isHeld) - less.some(isHeld);
const isHeld = (code) => held.has(code);

export function person(canvas) {
  let drag = null;
  addEventListener("keydown", (event) => {
    held.add(event.code);
    // Or the page around the game would scroll.
    if (event.code.startsWith("Arrow")) event.preventDefault();
  });
  addEventListener("keyup", ({ code }) => held.delete(code));
  addEventListener("blur", () => held.clear());
  canvas.addEventListener("pointerdown", ({ x, y, pointerId }) => {
    canvas.setPointerCapture(pointerId);
    drag = { x, y, by: [0, 0] };
  });
  canvas.addEventListener("pointermove", ({ x, y }) => {
    if (drag) drag.by = [x - drag.x, y - drag.y];
  });
  canvas.addEventListener("lostpointercapture", () => (drag = null));

  return () =>
    drag?.by.map((pixels) => (Math.abs(pixels) > 25 ? Math.sign(pixels) : 0)) ?? [
      axis(["ArrowLeft", "KeyA"], ["ArrowRight", "KeyD"]),
      axis(["ArrowUp", "KeyW"], ["ArrowDown", "KeyS"]),
    ];
}
