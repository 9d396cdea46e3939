// Notices the ways in which a game breaks down without its `play` rejecting.

import { ownStash } from "../participant/owner.js";

// One may be this round in another window.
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
  const open = new AbortController();
  // A frozen page does not notice being hidden or left, and so its note stays.
  const note = () => unfinished.write(document.hidden ? null : freezes + 1);
  const forget = () => {
    open.abort();
    unfinished.write(null);
  };
  note();
  document.addEventListener("visibilitychange", note, { signal: open.signal });
  addEventListener("pagehide", forget, { signal: open.signal });
  uplink.addEventListener("ack", forget, { signal: open.signal });
}

export async function siteAnswers(address) {
  const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
  return Boolean((await fetch(address, { signal }).catch(() => null))?.ok);
}
