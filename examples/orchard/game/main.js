// Orchard: gather the apples that fall. Every call to Lookalike is in this file.

import { AGENTS } from "./agents.js";
import { person } from "./controls.js";
import { Scene } from "./scene.js";
import { SIZE, STEP, World } from "./world.js";

const { level, seed, agent, agentSeed } = Lookalike;
const canvas = document.querySelector("canvas");
const world = new World(level, seed);
const scene = new Scene(canvas, world);
if (agent && !AGENTS[agent]) throw new Error(`Orchard has no agent named ${agent}`);
const steer = agent ? AGENTS[agent](world, agentSeed) : person(canvas);

let [before, owed] = [null, 0];

function frame(now) {
  // Fixed steps, so that the game is the same at any frame rate.
  owed += Math.min((now - (before ?? now)) / 1000, 0.5);
  before = now;
  for (; owed > STEP - 1e-6; owed -= STEP) {
    const events = world.step(steer());
    Lookalike.position(world.player.x / SIZE + 0.5, world.player.z / SIZE + 0.5);
    for (const event of events) Lookalike.event(event);
  }
  Lookalike.score(world.score);
  document.querySelector("output").value = world.score;
  scene.draw();
  requestAnimationFrame(frame);
}

scene.draw();
await Lookalike.ready(canvas);
requestAnimationFrame(frame);
