// What `checkgame` runs in a headless browser: each of a list of runs, told to the command.

import { runBuild } from "./sandbox.js";

const post = (address, body) => fetch(address, { method: "POST", body });
const { address, setups } = await (await fetch("/plan")).json();
const outcomes = [];

for (const [number, setup] of setups.entries()) {
  const [blocked, parts, began] = [new Set(), [], performance.now()];
  const outcome = { ready_after: null };
  await runBuild(document.body, address, setup, {
    onReady: () => void Object.assign(outcome, { ready_after: (performance.now() - began) / 1000 }),
    onBlocked: (what) => blocked.size < 20 && blocked.add(what.slice(0, 200)),
    onPicture: (picture) => parts.push(...picture),
  }).then(
    ({ report }) => Object.assign(outcome, { report }),
    ({ message }) => Object.assign(outcome, { failure: message.slice(0, 500) }),
  );
  await post(`/film/${number}`, new Blob(parts));
  outcomes.push({ ...outcome, blocked: [...blocked] });
  // The others would each wait as long, and fail alike.
  if (number === 0 && outcome.failure) break;
}
await post("/outcomes", JSON.stringify(outcomes));
