// Plays presses and seals through the browser's prediction, and prints its state after each.

import { readFileSync } from "node:fs";
import { Prediction } from "../../static/js/scavenge/prediction.js";

function states({ setup, seat, moves }) {
  const prediction = new Prediction(setup, seat);
  const after = moves.map((move) => {
    const corrected = Array.isArray(move) ? prediction.confirm(move) : prediction.press(move);
    return [corrected ?? null, prediction.world.hash(), prediction.confirmed.hash()];
  });
  return { after, hashes: prediction.hashes };
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(states)));
