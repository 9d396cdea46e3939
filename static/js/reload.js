// A reload would cancel the way to another page, so it waits after a link or a form was used.

import { pause } from "./pause.js";

// A download looks like leaving too, and then the page stays.
const PATIENCE_MS = 15_000;

let leftAt = Number.NEGATIVE_INFINITY;
addEventListener("beforeunload", () => {
  leftAt = performance.now();
});

export async function reloadUnlessLeaving() {
  while (performance.now() < leftAt + PATIENCE_MS) await pause(500);
  location.reload();
}
