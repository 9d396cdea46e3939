// What the HUD and the screens say about a defence, as numbers.

// In tenths of a point, which add up exactly. See `scavenge/score.py`.
const TENTHS = { shelter: 100, raiders: 30, falls: -100, bumps: -1 };

export const defends = ({ setup }) => setup.goal === "defend";

/** Those that begin before the time is up. */
export const waves = ({ arrivals }) => Math.max(0, ...arrivals.map(({ wave }) => wave));

/** How often each thing that counts has happened, and the points for that. */
export function tally({ teamWorld: { events, over, defeated, downed } }) {
  const count = (kind) => events.filter((event) => event.kind === kind).length;
  const shelter = Number(over && !defeated);
  const counts = { shelter, raiders: downed, falls: count("fall"), bumps: count("bump") };
  return Object.entries(counts).map(([name, times]) => ({
    name,
    times,
    points: (times * TENTHS[name]) / 10,
  }));
}

export const points = (world) =>
  Math.round(tally(world).reduce((sum, { points }) => sum + 10 * points, 0)) / 10;

/** Whether there has been an event of this kind in the last so many ticks. */
export const lately = ({ events, tick }, kind, ticks) =>
  events.some((event) => event.kind === kind && tick - event.tick < ticks);

export const hasAdvantage = ({ own, rules }) =>
  own.nearAlly && Boolean(rules.further_sight || rules.double_damage);
