// Plays the runs in a JSON file through the browser's engine, and prints what became of each.

import { readFileSync } from "node:fs";
import { decode } from "../../static/js/scavenge/keys.js";
import { TICKS_PER_SECOND } from "../../static/js/scavenge/rules.js";
import { newWorld } from "../../static/js/scavenge/versions.js";

function outcome(setup, keysBySeat) {
  const world = newWorld(setup);
  const hashes = [];
  while (!world.over && world.tick < keysBySeat[0].length) {
    world.step(...keysBySeat.map((keys) => keys[world.tick]));
    if (world.tick % TICKS_PER_SECOND === 0 || world.over) hashes.push(world.hash());
  }
  const events = world.events.map(({ tick, kind, x, y, items, seat }) => {
    return [tick, kind, x, y, items, seat];
  });
  return { hashes, events, over: world.over };
}

const runs = JSON.parse(readFileSync(process.argv[2], "utf8"));
console.log(JSON.stringify(runs.map(({ setup, keys }) => outcome(setup, keys.map(decode)))));
