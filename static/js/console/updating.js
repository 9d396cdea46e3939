// Shows the progress of the jobs that a page waits for, and reloads it when they have ended.

import { pause } from "../pause.js";
import { reloadUnlessLeaving } from "../reload.js";

async function follow(notice) {
  for (;;) {
    await pause(700);
    const job = await fetch(notice.dataset.job)
      .then((response) => response.json())
      .catch(() => null);
    if (job?.ended) return;
    if (job) notice.querySelector("progress").value = job.progress;
  }
}

await Promise.all([...document.querySelectorAll("[data-job]")].map(follow));
await reloadUnlessLeaving();
