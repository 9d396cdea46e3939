// The rules. All chance comes from the seed, so an agent meets the apples that its player met.

export const [SIZE, STEP] = [20, 1 / 60];
const [SPEED, TRUNK, REACH, APPLES] = [4.5, 0.8, 0.75, 6];

// Where the trees stand, as x and z.
const LEVELS = {
  meadow: [-6, -6, 1, -7, 7, -4, -7, 2, -2, -2, 4, 2, -3, 6, 7, 7],
  grove: [-7, -7, -2, -6, 3, -7, 7, -5, -5, -2, 3, -2, -8, 3, -3, 3, 2, 4, 7, 1, -5, 7, 6, 7],
};

/** Numbers from 0 to 1. */
export function chance(seed) {
  let state = seed >>> 0;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 2246822519) >>> 0) / 2 ** 32;
  };
  return next;
}

export const distance = (one, other) => Math.hypot(one.x - other.x, one.z - other.z);
const within = (value) => Math.min(Math.max(value, 0.6 - SIZE / 2), SIZE / 2 - 0.6);

export class World {
  time = 0;
  score = 0;
  player = { x: 0, z: 0.5, vx: 0, vz: 0, heading: 0, isStuck: false };

  constructor(level, seed) {
    const places = LEVELS[level] ?? LEVELS.meadow;
    this.trees = places.flatMap((x, at) => (at % 2 ? [] : [{ x, z: places[at + 1] }]));
    this.chance = chance(seed);
    this.apples = Array.from({ length: APPLES }, () => this.#fallen(-1));
  }

  #fallen(at) {
    const tree = this.trees[Math.floor(this.chance() * this.trees.length)];
    const [turn, away] = [this.chance() * 2 * Math.PI, 1.5 + this.chance() * 0.8];
    const [x, z] = [tree.x + Math.cos(turn) * away, tree.z + Math.sin(turn) * away];
    return { x: within(x), z: within(z), at };
  }

  /** `x` and `z` are each -1, 0 or 1, as keys give them. Returns what happened. */
  step([x, z]) {
    const { player } = this;
    const events = [];
    this.time += STEP;
    const push = SPEED / (Math.hypot(x, z) || 1);
    player.vx += (x * push - player.vx) * 0.14;
    player.vz += (z * push - player.vz) * 0.14;
    player.x = within(player.x + player.vx * STEP);
    player.z = within(player.z + player.vz * STEP);
    if (x || z) player.heading = Math.atan2(player.vx, player.vz);

    const tree = this.trees.find((each) => distance(each, player) < TRUNK);
    if (tree) {
      const out = TRUNK / distance(tree, player);
      player.x = tree.x + (player.x - tree.x) * out;
      player.z = tree.z + (player.z - tree.z) * out;
      if (!player.isStuck) events.push("bump");
    }
    player.isStuck = Boolean(tree);

    this.apples = this.apples.map((apple) => {
      if (distance(apple, player) > REACH || this.time - apple.at < 0.5) return apple;
      this.score++;
      events.push("pickup");
      return this.#fallen(this.time);
    });
    return events;
  }
}
