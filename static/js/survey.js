// The link to an outside questionnaire. They may never come back, so what is unsent goes first.

import { drained } from "./participant/outbox.js";
import { pause } from "./pause.js";

// What is still unsent then stays in this browser, and is sent when they are back.
const PATIENCE_MS = 20_000;

const [link, saving] = ["survey", "saving"].map((id) => document.getElementById(id));

link.addEventListener("click", async (event) => {
  // With a new tab, this page stays and goes on sending.
  if (link.target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!saving.hidden) return;
  saving.hidden = false;
  await Promise.race([drained(), pause(PATIENCE_MS)]);
  saving.hidden = true;
  location.assign(link.href);
});
