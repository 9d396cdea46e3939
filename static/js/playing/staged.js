// A round of a game that the server steps. It is the server that says when the round is stored.

import { gettext } from "../i18n.js";
import { erased } from "../participant/owner.js";
import { thinkAloudInRun } from "../speech/in-run.js";
import { checkOwnership } from "./ownership.js";

const part = (id) => document.getElementById(id);
const game = JSON.parse(part("game-data").textContent);
const speechUrl = part("live-speech")?.dataset.url;
const speech = speechUrl ? thinkAloudInRun(speechUrl, part("step")) : null;

function whyUncounted(flags) {
  if (!(game.counts && flags.length)) return "";
  if (flags.includes("motionless")) {
    return gettext("This round does not count, because you did not move.");
  }
  return flags.join() === "lagging"
    ? gettext("This round does not count, because the game could not keep up.")
    : gettext("This round does not count, because it was interrupted.");
}

const { play } = await import(game.script);
const { over, actions } = await play(part("game"), game, {
  signal: erased,
  onStart: speech?.start,
  onTick: (tick) => speech?.tick(tick),
  onUnreachable: () => checkOwnership(game.socket),
});
speech?.tick({ over: true });

if (!over || over.includes("failed")) {
  part("round").hidden = true;
  await checkOwnership(game.socket);
  part(over ? "broken" : "refused").hidden = erased.aborted;
} else {
  part("uncounted").textContent = whyUncounted(over);
  // A voice is recorded until the player goes on, so some of it is always unsent.
  part("saving").textContent = speech ? "" : gettext("Your round is stored.");
  part("leaving").hidden = false;
  actions.append(part("leaving"));
}
