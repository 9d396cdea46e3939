// The line of advice below the map.

import { gettext, interpolate } from "../i18n.js";
import { scoutingTicks, TICKS_PER_SECOND } from "../scavenge/rules.js";
import { defends } from "./defence/readings.js";
import { defenceHint } from "./defence/words.js";
import { itemInReach } from "./figures.js";
import { carries, endsInShelter, timer } from "./readings.js";
import { hidden } from "./threats.js";
import { deviceWords, goalWords, itemName } from "./words.js";

const NOTICE_TICKS = 2.5 * TICKS_PER_SECOND;

/** The most useful thing to say right now. */
export function hint(world, device, hurrySeconds) {
  if (world.over) return { text: "" };
  if (defends(world)) return defenceHint(world, device);
  const { phase } = timer(world, hurrySeconds);
  const recent = (kind) =>
    world.events.findLast((event) => event.kind === kind && world.tick - event.tick < NOTICE_TICKS);
  if (world.scouting) {
    const text = world.teammates.length
      ? gettext("Split up and look around. Nothing can be taken yet.")
      : gettext("Look around first. Nothing can be taken yet.");
    return { text, tone: phase };
  }
  if (phase === "hurry" && endsInShelter(world)) {
    return world.sheltered
      ? { text: gettext("You are safe here."), tone: "plenty" }
      : { text: gettext("Get into the shelter!"), tone: phase };
  }
  if (world.combat?.chasing) return chaseHint(world);
  if (phase === "hurry" && world.combat) return { text: gettext("Run for the exit!"), tone: phase };
  if (hidden(world)) return hiddenHint();
  if (recent("beaten")) return { text: gettext("Your teammate got there first."), tone: "half" };
  if (recent("half")) return { text: gettext("Half of the time is gone."), tone: "half" };
  if (world.canDeliver) return deliveryHint(device);
  const index = itemInReach(world);
  if (index !== undefined) return itemHint(world, index, device);
  if (carries(world) && world.load === world.rules.bag_weight) {
    return { text: gettext("Your bag is full. Take it to the shelter."), tone: "half" };
  }
  const delivery = recent("deliver");
  if (delivery && delivery.seat !== world.seat) return teammateDelivered(world, delivery);
  if (world.tick - scoutingTicks(world.rules) < NOTICE_TICKS) {
    return { text: interpolate(gettext("Go! %(aim)s"), goalWords(world)), tone: "plenty" };
  }
  return { text: goalWords(world).aim };
}

function teammateDelivered({ items }, event) {
  const weight = event.items.reduce((sum, index) => sum + items[index].weight, 0);
  const text = gettext("Your teammate brought in a weight of %(weight)s.");
  return { text: interpolate(text, { weight }), tone: "plenty" };
}

const hiddenHint = () => ({
  text: gettext("You are hidden, unless a guard bumps into you."),
  tone: "plenty",
});

export const chaseHint = ({ combat, avatar }) =>
  combat.guards.some((guard) => guard.sees(avatar))
    ? { text: gettext("Spotted! Get out of sight."), tone: "hurry" }
    : { text: gettext("They are looking for you. Keep moving."), tone: "half" };

export function deliveryHint(device) {
  const text = interpolate(gettext("%(use)s to empty your bag."), deviceWords(device));
  return { text, tone: "plenty" };
}

export function itemHint(world, index, device) {
  const { kind, weight } = world.items[index];
  const values = { ...deviceWords(device), name: itemName(kind), weight };
  const say = (text, tone) => ({ text: interpolate(text, values), tone });
  if (!weight) return say(gettext("%(use)s to tag it."), "plenty");
  if (!world.wanted.includes(kind)) return say(gettext("%(name)s: not on the list."), "half");
  return world.canTake(index)
    ? say(gettext("%(name)s, weight %(weight)s. %(use)s to take."), "plenty")
    : say(gettext("%(name)s, weight %(weight)s. No room in your bag."), "half");
}
