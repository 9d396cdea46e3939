// Refuses a file that is too large before it is sent, and follows the videos that are converted.

import { element } from "../game/dom.js";

const POLL_MS = 1000;

const form = document.querySelector("#upload");
const { file, description } = form.elements;

file.addEventListener("change", () => {
  const { maxMb } = file.dataset;
  const isTooLarge = file.files[0]?.size > maxMb * 1e6;
  file.setCustomValidity(isTooLarge ? `This is larger than the limit of ${maxMb} MB.` : "");
  file.reportValidity();
});

form.addEventListener("submit", () => {
  form.querySelector("[role=status]").textContent = "Sending…";
});

async function follow(notice) {
  const job = await fetch(notice.dataset.job)
    .then((response) => response.json())
    .catch(() => null);
  if (!job?.ended) {
    if (job) notice.querySelector("progress").value = job.progress;
    setTimeout(follow, POLL_MS, notice);
  } else if (file.value || description.value || form.contains(document.activeElement)) {
    // Loading the page again would empty the form, or cut off its upload.
    const link = element("a", "", "Show the result");
    link.href = location.pathname;
    notice.replaceChildren(link);
  } else location.assign(location.pathname);
}

document.querySelectorAll("[data-job]").forEach(follow);
