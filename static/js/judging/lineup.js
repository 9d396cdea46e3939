// Several clips side by side: looking closer at one, and giving each a place of its own.

import { gettext, interpolate } from "../i18n.js";
import { bringIntoView } from "./controls.js";

/** One clip at a time takes the whole width, while the others play on. */
export function enlargeOnRequest() {
  const buttons = [...document.querySelectorAll(".enlarge")];
  for (const button of buttons) {
    button.addEventListener("click", () => {
      const wanted = button.getAttribute("aria-pressed") !== "true" && button;
      for (const each of buttons) each.setAttribute("aria-pressed", each === wanted);
      bringIntoView(button.closest(".player"));
    });
  }
}

/**
 * A clip in two places is pointed out, and not moved: arrow keys choose each letter that they pass,
 * and would undo the other places on their way.
 */
export function keepPlacesDistinct(form) {
  const rows = [...form.querySelectorAll(".options.letters")];
  const status = document.getElementById("placing");
  if (!rows.length) return;

  function update() {
    const chosen = rows.map((row) => row.querySelector(":checked"));
    let problem = "";
    for (const radio of rows.flatMap((row) => [...row.querySelectorAll("input")])) {
      const taken = chosen.some((each) => each?.value === radio.value && each !== radio);
      const letter = radio.parentElement.textContent.trim();
      const twice = interpolate(gettext("Clip %(letter)s has two places."), { letter });
      radio.parentElement.classList.toggle("taken", taken);
      radio.setCustomValidity(taken && radio.checked ? twice : "");
      problem ||= taken && radio.checked ? twice : "";
    }
    if (status.textContent !== problem) status.textContent = problem;
  }
  rows.at(-1).closest(".field").after(status);
  form.addEventListener("input", update);
  update();
}
