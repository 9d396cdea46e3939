// The lessons of `defend`, as in `lessons.js`, and what its scripted teammate does.

import { gettext } from "../../i18n.js";
import { nearest } from "../../scavenge/guards.js";
import { USE } from "../../scavenge/keys.js";
import { TILE } from "../../scavenge/rules.js";
import { fightHint, strikeAdvice } from "../defence/words.js";
import { isResting, keysTo } from "./teammate.js";

/** `walk` is the first, and gets to hold the raiders back too. */
export function defenceLessons(walk) {
  let hasSwung = false;
  const before = (wave) => (world) => {
    hasSwung ||= world.own.recovery > 0;
    for (const arrival of world.arrivals) if (arrival.wave >= wave) arrival.tick++;
    heal(world);
  };
  const fight = (text) => ({
    say: (world, device) => fightHint(world, device) ?? { text },
    places: ({ raiders }) => raiders.map(({ x, y }) => [x / TILE, y / TILE - 1]),
  });
  return [
    { ...walk, prepare: before(1) },
    {
      icon: "bat",
      name: gettext("Strike"),
      say: (_, device) => ({ text: strikeAdvice(device) }),
      prepare: before(1),
      done: () => hasSwung,
    },
    {
      icon: "mask",
      name: gettext("Stop a raider"),
      ...fight(gettext("Raiders come out of the tunnel. Go and meet them.")),
      prepare: before(2),
      done: ({ world }) => world.downed > 0,
    },
    {
      icon: "hut",
      name: gettext("Defend"),
      ...fight(gettext("Raiders shoot at the shelter. Stop them all, with your teammate.")),
      prepare: heal,
      done: (world) => world.achieved,
    },
  ];
}

/** Nobody loses a lesson. */
function heal({ world, rules }) {
  for (const seat of world.seats) if (seat.health <= rules.health / 3) seat.health = rules.health;
  if (world.shelterHealth <= rules.shelter_health / 3) world.shelterHealth = rules.shelter_health;
}

/** It leaves the first raider to the learner, and then goes for the nearest. */
export function defendersKeys({ world, raiders, tick, level }, seat) {
  const raider = nearest(raiders, seat.avatar);
  if (!world.downed || !raider || isResting(tick)) return 0;
  if (world.canStrike(seat, raider)) return USE;
  const goal = world.map.cellAt(raider.x, raider.y);
  return keysTo((cell) => cell === goal, seat, level);
}
