// Sends an import with its progress, and keeps the list current while workers make the clips.

import { element } from "../game/dom.js";

const MB = 1e6;
const REFRESH_MS = 1500;

/** What the server would refuse only after a long wait, or without a name. */
function pastLimits(files, limits) {
  const problems = files
    .filter((file) => file.size > limits.fileMb * MB)
    .map((file) => `${file.name} is larger than the limit of ${limits.fileMb} MB.`);
  const advice = "Split the manifest, or use lookalike importclips.";
  if (files.length > Number(limits.files)) {
    problems.push(`These are more than the limit of ${limits.files} files. ${advice}`);
  }
  if (files.reduce((sum, file) => sum + file.size, 0) > limits.totalMb * MB) {
    problems.push(`Together these are over the limit of ${limits.totalMb} MB. ${advice}`);
  }
  return problems;
}

/** Gives the problems. This is not `fetch`, which cannot tell how much has been sent. */
function send(form, onProgress) {
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.responseType = "json";
  request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
  request.send(new FormData(form));
  return new Promise((resolve) => {
    request.onloadend = () => resolve(request.response?.problems);
  });
}

function tell(...lines) {
  const notice = element("div", "notice error", ...lines.map((line) => element("div", "", line)));
  document.querySelector("#problems").replaceChildren(notice, element("p", ""));
}

async function submit(form) {
  const [button, sending] = [form.querySelector("button"), form.querySelector("#sending")];
  const [bar, status] = sending.children;
  for (const old of document.querySelectorAll("main > .notice")) old.remove();
  let problems = pastLimits([...form.elements.files.files], form.dataset);
  if (!problems.length) {
    document.querySelector("#problems").replaceChildren();
    [button.disabled, sending.hidden] = [true, false];
    problems = await send(form, (share) => {
      if (share < 1) bar.value = share;
      else bar.removeAttribute("value");
      status.textContent = share < 1 ? `Sent ${Math.floor(share * 100)}%` : "Checking each file…";
    });
    [button.disabled, sending.hidden] = [false, true];
  }
  if (!problems) {
    tell(
      "The import was cut off: you may be logged out, or a file changed after you picked it.",
      "Reload the page and try again. Nothing is added twice.",
    );
  } else if (problems.length) tell("Nothing was added.", ...problems);
  else location.assign(location.pathname);
}

async function refresh() {
  const list = document.querySelector("#videos[data-working]");
  if (!list) return;
  try {
    const html = await (await fetch(location.pathname)).text();
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("#videos");
    // Replacing the list would take the focus from someone who is in it.
    if (fresh && !list.contains(document.activeElement)) list.replaceWith(fresh);
  } catch {
    // The next turn tries again.
  }
  setTimeout(refresh, REFRESH_MS);
}

document.querySelector("#import")?.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(event.target);
});
setTimeout(refresh, REFRESH_MS);
