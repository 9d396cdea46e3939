// Every version of the rules that a run may have been played by: see `scavenge/versions.py`.

import { DefenceWorld } from "./defence/world.js";
import { World } from "./world.js";

export const ENGINES = new Map([[1, World]]);
const DEFENCE_ENGINES = new Map([[1, DefenceWorld]]);

export function newWorld(setup) {
  const Engine = (setup.goal === "defend" ? DEFENCE_ENGINES : ENGINES).get(setup.rules_version);
  if (!Engine) throw new Error(`rules version ${setup.rules_version} is unknown`);
  return new Engine(setup);
}
