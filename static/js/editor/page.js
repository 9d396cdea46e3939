// Conveniences of the design editor. Its forms also work without them.

const form = document.getElementById("part");

// What a box holds stays on show if it would still be stored.
function showIf(applies, name, isKept = true) {
  const part = form.querySelector(`[data-name="${name}"]`);
  if (!part) return;
  const filled = [...part.querySelectorAll("input")].some((input) =>
    input.type === "checkbox" ? input.checked : input.value,
  );
  part.hidden = !(applies || (filled && isKept) || part.querySelector(".errorlist"));
}

function showWhatApplies() {
  const type = form.elements["recruiter.type"]?.value;
  const boxes = document.getElementById("recruiter-boxes");
  const { used, kept, hints } = JSON.parse(boxes.textContent);
  for (const name of type ? Object.values(used).flat() : []) {
    showIf(used[type].includes(name), `recruiter.${name}`, kept.includes(name));
  }
  for (const [name, hint] of Object.entries(hints[type] ?? {})) {
    form.querySelector(`[data-name="recruiter.${name}"] .quiet`).textContent = hint;
  }
  if (form.elements["guards.guard_speed"]) showWhatFitsTheChallenge(form.elements);
}

function showWhatFitsTheChallenge({ challenge, defenders }) {
  const defends = challenge?.value === "defend";
  showIf(challenge?.value === "sneak", "guards");
  for (const name of ["defenders", "advantages", "raiders"]) showIf(defends, name);
  const ratesNobody = defends && defenders.value !== "2";
  for (const name of ["control", "margin"]) showIf(!ratesNobody, name);
  for (const name of ["rating", "reason"]) showIf(!ratesNobody, name, false);
}

function empty(row) {
  for (const input of row.querySelectorAll("input, textarea")) {
    if (input.type === "checkbox") input.checked = false;
    else input.value = "";
  }
}

function addRow(rows) {
  const all = rows.querySelectorAll(".row");
  const last = all[all.length - 1];
  const row = last.cloneNode(true);
  for (const input of row.querySelectorAll("[name]")) {
    input.name = input.name.replace(/-\d+-/, `-${all.length}-`);
    input.removeAttribute("id");
  }
  empty(row);
  row.hidden = false;
  last.after(row);
  return row.querySelector("input");
}

function take(offer, field) {
  const [rows, input] = [".rows", "input, textarea"].map((part) => field.querySelector(part));
  if (rows) {
    const names = [...rows.querySelectorAll(".row:not([hidden]) > :first-child input")];
    (names.find((name) => !name.value) ?? addRow(rows)).value = offer;
  } else if (input.matches("textarea")) {
    input.value = [...new Set([...input.value.split("\n"), offer])].filter(Boolean).join("\n");
  } else {
    input.value = offer;
  }
}

addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  if (button.matches("[data-offer]")) take(button.textContent, button.closest(".field"));
  if (button.matches("[data-add-row]")) addRow(button.closest(".rows")).focus();
  if (button.matches("[data-remove-row]")) {
    empty(button.closest(".row"));
    button.closest(".row").hidden = true;
  }
});

if (form) {
  form.addEventListener("change", showWhatApplies);
  showWhatApplies();
}
document.querySelector(".invalid :is(input, textarea, select)")?.focus();
