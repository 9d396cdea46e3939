// Each agent gives a function that is asked at every step which keys it holds.

import { chance, distance } from "./world.js";

const nearest = (things, player) =>
  things.reduce((best, each) => (distance(each, player) < distance(best, player) ? each : best));

/** The nearest of the eight ways that keys allow, bent round a tree that is in the way. */
function towards(goal, { player, trees }, error = 0) {
  let turn = Math.atan2(goal.z - player.z, goal.x - player.x) + error;
  const tree = nearest(trees, player);
  const aside = Math.atan2(tree.z - player.z, tree.x - player.x) - turn;
  const isNear = distance(tree, player) < Math.min(1.7, distance(goal, player));
  if (isNear && Math.cos(aside) > 0.7) turn -= (Math.sin(aside) > 0 ? 1 : -1) * 0.9;
  const keyed = (Math.round(turn / (Math.PI / 4)) * Math.PI) / 4;
  return [Math.round(Math.cos(keyed)), Math.round(Math.sin(keyed))];
}

/** Keeps each choice for as many steps as `choose` says. */
function holding(choose) {
  let [keys, steps] = [null, 0];
  return () => {
    if (steps-- <= 0) [keys, steps] = choose();
    return keys;
  };
}

export const AGENTS = {
  greedy: (world) => () => towards(nearest(world.apples, world.player), world),

  // Late to react, a little off in its aim, and given to looking about.
  ambler(world, seed) {
    const next = chance(seed);
    let goal = null;
    return holding(() => {
      if (!world.apples.includes(goal)) {
        const noticed = world.apples.filter(() => next() < 0.75);
        goal = nearest(noticed.length ? noticed : world.apples, world.player);
        if (world.time < 0.1 || next() < 0.4) return [[0, 0], 15 + next() * 30];
      }
      return [towards(goal, world, (next() - 0.5) * 0.5), 8 + next() * 12];
    });
  },

  random(_, seed) {
    const next = chance(seed);
    const key = () => Math.floor(next() * 3) - 1;
    return holding(() => [[key(), key()], 20]);
  },
};
