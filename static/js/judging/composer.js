// Writing one note. The clip waits meanwhile, so that nothing is missed while looking at the keys.

import { onChange } from "../game/dom.js";
import { gettext, interpolate } from "../i18n.js";
import { isComposing } from "../typing.js";
import { clock, stretchWords } from "./timeline.js";

const withinPicture = (share) => Math.max(0, Math.min(share, 1));

/** `onAdd` may return the reason why it does not take a note. */
export function compose(form, { player, screen, toggle, kept, onEdit, onAdd }) {
  const { text, stretch } = form.elements;
  const marks = [...form.querySelectorAll("[data-seems]")];
  const placeable = "placeable" in form.dataset;
  let [note, resume] = [null, false];

  function edit(changes) {
    note = changes && { seems: "", start: player.time, ...note, ...changes };
    form.classList.toggle("writing", Boolean(note));
    screen.classList.toggle("placing", placeable && Boolean(note));
    for (const mark of marks) mark.setAttribute("aria-pressed", mark.dataset.seems === note?.seems);
    stretch.setAttribute("aria-pressed", Boolean(note?.stretch));
    text.setCustomValidity("");
    onEdit(note);
  }

  function close() {
    text.value = "";
    edit(null);
  }

  function add() {
    const words = text.value.replace(/[\p{Cc}\p{Cs}]/gu, " ").trim();
    if (!words) return;
    const { stretch: lasts, ...rest } = note;
    const end = lasts && player.time !== note.start ? player.time : null;
    const refusal = onAdd({ ...rest, end, text: words });
    if (!refusal) return close();
    text.setCustomValidity(refusal);
    text.reportValidity();
  }

  function carryOn() {
    if (resume && !note && !player.ended) player.play();
    resume &&= Boolean(note);
    // Where letters mark the clip, they must not go on to be typed. Nor may Space press Add again.
    const keepTyping = document.activeElement === text && !document.querySelector(".marks");
    if (!note && !keepTyping) toggle.focus({ preventScroll: true });
  }

  text.addEventListener("input", () => {
    const begun = Boolean(text.value.trim());
    if (begun && !note && player.playing) {
      resume = true;
      player.pause();
    }
    edit(begun ? { text: text.value } : null);
  });
  text.addEventListener("keydown", (event) => {
    if (isComposing(event)) {
      // This Enter settles a word, and must not also send the form.
      if (event.key === "Enter") event.preventDefault();
    } else if (event.key === "Escape") {
      close();
      carryOn();
    } else if (event.key === " " && !text.value) {
      event.preventDefault();
      if (!event.repeat) player.toggle();
    }
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    add();
    carryOn();
  });

  // After each of these the focus returns to the text, so that Enter still adds the note.
  const choose = (target, changesFor) =>
    target.addEventListener(
      "click",
      (event) => {
        if (!note) return;
        event.preventDefault();
        edit(changesFor(event));
        text.focus({ preventScroll: true });
      },
      { capture: true },
    );
  for (const mark of marks) {
    choose(mark, () => ({ seems: note.seems === mark.dataset.seems ? "" : mark.dataset.seems }));
  }
  choose(stretch, () => {
    if (!note.stretch && !player.ended) player.play();
    return { stretch: !note.stretch };
  });
  if (placeable) {
    choose(screen, ({ clientX, clientY }) => {
      const { left, top, width, height } = screen.querySelector("video").getBoundingClientRect();
      const [x, y] = [(clientX - left) / width, (clientY - top) / height].map(withinPicture);
      return { x, y };
    });
  }

  const showWhen = onChange((words) => form.querySelector(".when").replaceChildren(words));
  player.addEventListener("change", () => {
    for (const control of [text, form.elements.add]) control.disabled = player.waiting;
    if (note?.stretch) showWhen(stretchWords(note.start, player.time));
    else if (note) showWhen(interpolate(gettext("At %(time)s"), { time: clock(note.start) }));
  });

  text.value = kept?.text ?? "";
  edit(kept ?? null);
  return { finish: add };
}
