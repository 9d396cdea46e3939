// What the HUD and the screens say about a world, as numbers.

import { DELIVERED } from "../scavenge/items.js";
import { halfTimeTick, lastTick, scoutingTicks, TICKS_PER_SECOND } from "../scavenge/rules.js";

/** Whether this goal is about carrying things to the shelter. */
export const carries = (world) => world.items.some((item) => item.weight > 0);

/** Whether it is lost by being outside the shelter at the end. */
export const endsInShelter = ({ setup }) => ["scavenge", "together"].includes(setup.goal);

export const saved = ({ items, teamWorld }) =>
  items.filter((_, index) => teamWorld.states[index] === DELIVERED);

export const savedWeight = (world) => saved(world).reduce((sum, item) => sum + item.weight, 0);

export const stillMissing = (world, kind) =>
  world.items.some((item, index) => item.kind === kind && world.states[index] !== DELIVERED);

export function percentSeen({ level: { reachable }, seen }) {
  return Math.floor((100 * reachable.filter((cell) => seen.has(cell)).length) / reachable.length);
}

export function timer({ rules, tick, scouting }, hurrySeconds) {
  const left = ((scouting ? scoutingTicks(rules) : lastTick(rules)) - tick) / TICKS_PER_SECOND;
  let phase = tick < halfTimeTick(rules) ? "plenty" : "half";
  if (left <= hurrySeconds) phase = "hurry";
  return {
    phase: scouting ? "scouting" : phase,
    seconds: Math.ceil(left),
    share: left / (scouting ? rules.scouting_seconds : rules.seconds),
  };
}

/** An icon's name, and the figure beside it. */
export function progress(world) {
  if (world.combat) return ["heart", `${world.combat.health}/${world.rules.health}`];
  if (world.goal.untilRevealed) return ["eye", `${percentSeen(world)}%`];
  const icon = carries(world) ? "shelter" : world.wanted[0];
  return [icon, world.quota ? `${world.delivered}/${world.quota}` : `${savedWeight(world)}`];
}
