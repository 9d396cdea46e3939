// Shows a defence as its first seat's page would, with the others' keys late, and prints what it showed.

import { readFileSync } from "node:fs";
import { Defence } from "../../static/js/game/defence/figures.js";
import { Raiders } from "../../static/js/game/defence/raiders.js";
import { points } from "../../static/js/game/defence/readings.js";
import { effects } from "../../static/js/game/figures.js";
import { LiveViewpoint } from "../../static/js/game/match/viewpoint.js";
import { ticksOf } from "../../static/js/game/replay.js";
import { Viewpoint } from "../../static/js/game/viewpoint.js";
import { Prediction } from "../../static/js/scavenge/prediction.js";
import { newWorld } from "../../static/js/scavenge/versions.js";

const LAG = 9;
const game = JSON.parse(readFileSync(0, "utf8"));
const { setup, art } = game;
const ticks = ticksOf(game);

function replayed() {
  const world = new Viewpoint(newWorld(setup));
  const defence = new Defence(world, art);
  return ticks.map((keys) => {
    world.step(...keys);
    defence.advance();
    const places = world.places(1);
    const figures = [
      ...defence.below(1, places),
      ...defence.above(1, places, [0, setup.level.width]),
      ...effects(world, art, places, world.tick, false),
      ...defence.topmost(places[0]),
    ];
    return { points: points(world), figures: figures.map(Object.values) };
  });
}

function live() {
  const client = { prediction: new Prediction(setup, 0), time: 0, log: [] };
  const world = new LiveViewpoint(client);
  const raiders = new Raiders(world);
  return ticks.map(([own], tick) => {
    client.prediction.press(own);
    if (tick >= LAG) {
      client.log.push(ticks[tick - LAG]);
      client.prediction.confirm(ticks[tick - LAG].map((keys) => [keys]));
    }
    client.time = tick + 1;
    world.update();
    raiders.advance();
    const byNumber = (all, place) => Object.fromEntries(all.map((one) => [one.number, place(one)]));
    return {
      shown: byNumber(raiders.shown(1), ({ place }) => place),
      predicted: byNumber(world.raiders, ({ x, y }) => [x, y]),
    };
  });
}

console.log(JSON.stringify({ replayed: replayed(), live: live() }));
