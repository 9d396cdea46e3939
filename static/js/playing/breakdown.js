// Notices the ways in which a game breaks down without its `play` rejecting.

import { ownStash } from "../participant/owner.js";

// One may be another tab, or a phone that closed the page.
const MOST_FREEZES = 2;
const ANSWER_WITHIN_MS = 5000;

/** Rejects with the first error that the script throws in a timer or a listener. */
export function breakdownOf(script) {
  const address = new URL(script, location).href;
  return new Promise((_, reject) => {
    addEventListener("error", ({ filename, message }) => filename === address && reject(message));
  });
}

/** A page that freezes or crashes can report nothing, so it throws on a later attempt. */
export function noteAttempt(run, uplink) {
  const unfinished = ownStash(`${run}:attempts`);
  const freezes = unfinished.read() ?? 0;
  if (freezes >= MOST_FREEZES) throw new Error("the page froze or crashed before the round began");
  unfinished.write(freezes + 1);
  const forget = () => unfinished.write(null);
  addEventListener("pagehide", forget);
  uplink.addEventListener("ack", forget, { once: true });
}

export async function siteAnswers(address) {
  const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
  return Boolean((await fetch(address, { signal }).catch(() => null))?.ok);
}
