// Finds the texts on a page that cannot be read whole.

const LONG_WORD = /[\p{Script=Latin}\p{Script=Cyrillic}]{5,}/gu;
const range = new Range();
const pen = new OffscreenCanvas(32, 32).getContext("2d", { willReadFrequently: true });

const nameOf = (element) => [element.localName, ...element.classList].join(".");

const leaves = (box, frame, slack) =>
  box.left < frame.left - 1 ||
  box.right > frame.right + 1 ||
  box.top < frame.top - slack ||
  box.bottom > frame.bottom + slack;

/** Without a font, every character of a script is the same empty box, of another width. */
function hasFonts() {
  const drawn = (character) => {
    pen.reset();
    pen.font = "24px system-ui, sans-serif";
    pen.fillText(character, 0, 24);
    return pen.getImageData(0, 0, 32, 32).data.join();
  };
  return ["ЖЯ", "あア", "语这", "한글"].every(([one, other]) => drawn(one) !== drawn(other));
}

function faults(width, root) {
  const found = document.documentElement.scrollWidth > width ? ["scrolls sideways"] : [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const frames = new Map([
    [document.body, [{ left: 0, right: width, name: "the screen", clips: true }]],
  ]);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    const fault = text.data.trim() && (spill(text, frames) ?? brokenWord(text));
    if (fault) found.push(`${fault}: ${text.data.trim().slice(0, 60)}`);
  }
  // A long label can also push its neighbours out of sight.
  for (const part of root.querySelectorAll("button, .game-hud img")) {
    const [box, around] = [
      part.getBoundingClientRect(),
      framesOf(part.parentElement, frames) ?? [],
    ];
    const left = box.width && around.find((frame) => frame.clips && leaves(box, frame, 1));
    if (left) found.push(`is pushed out of ${left.name}: ${nameOf(part)}`);
  }
  for (const input of root.querySelectorAll("input[placeholder]")) {
    if (hidesPlaceholder(input)) found.push(`is cut off: ${input.placeholder}`);
  }
  return found;
}

/** The boxes that an element's text must stay in, or null if it is not on show. */
function framesOf(element, known) {
  if (known.has(element)) return known.get(element);
  const style = getComputedStyle(element);
  let frames = framesOf(style.position === "fixed" ? document.body : element.parentElement, known);
  if (!frames || style.visibility === "hidden" || style.clipPath !== "none") frames = null;
  else if (!["inline", "contents"].includes(style.display)) {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const scrolls = style.overflowY === "auto";
    const outer = frames.map((frame) => (scrolls ? { ...frame, top: NaN, bottom: NaN } : frame));
    // What is placed by hand may leave its parent, but neither the screen nor a box that clips.
    frames = outer.filter((frame) => style.position !== "absolute" || frame.clips);
    const clips = style.overflow !== "visible" || /strict|content|paint/.test(style.contain);
    frames.push({ name: nameOf(element), clips, left, right, ...(!scrolls && { top, bottom }) });
  }
  known.set(element, frames);
  return frames;
}

function spill(text, known) {
  range.selectNodeContents(text);
  const box = range.getBoundingClientRect();
  if (!box.width) return undefined;
  const frames = framesOf(text.parentElement, known);
  if (!frames) return "";
  // A font's box is a little higher than a tight line.
  const slack = range.getClientRects()[0].height / 4;
  const left = frames.findLast((frame) => leaves(box, frame, slack));
  return left && `leaves ${left.name}`;
}

/** `overflow-wrap: anywhere` hides an overflow by breaking a word, which suits only an address. */
function brokenWord(text) {
  if (range.getClientRects().length < 2 || text.data.includes("://")) return "";
  for (const { 0: word, index } of text.data.matchAll(LONG_WORD)) {
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    if (range.getClientRects().length > 1) return `breaks “${word}”`;
  }
  return "";
}

function hidesPlaceholder(input) {
  const { fontSize, fontFamily } = getComputedStyle(input, "::placeholder");
  const { paddingLeft } = getComputedStyle(input);
  pen.font = `${fontSize} ${fontFamily}`;
  const room = input.clientWidth - 2 * Number.parseFloat(paddingLeft);
  return input.clientWidth > 0 && pen.measureText(input.placeholder).width > room;
}

window.measure = { hasFonts, faults };
