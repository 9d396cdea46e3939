// What the game says about a defence: before it, during it and after it.

import { gettext, interpolate, ngettext } from "../../i18n.js";
import { TICKS_PER_SECOND } from "../../scavenge/rules.js";
import { lately, points, tally } from "./readings.js";

const NOTICE_TICKS = 2 * TICKS_PER_SECOND;

/** As the page's language writes it, with a true minus sign. */
export const decimal = (number, signDisplay = "auto") =>
  number.toLocaleString(document.documentElement.lang || "en", { signDisplay }).replace("-", "−");

const advantages = () => ({
  further_sight: ["eye", gettext("Near an ally, you see further.")],
  double_damage: ["double", gettext("Near an ally, your strikes count double.")],
  trails: ["footprints", gettext("Footprints show where your allies have been.")],
});

export function defenceWords(rules) {
  const task = ngettext(
    "Keep the raiders from the shelter for %(seconds)s second.",
    "Keep the raiders from the shelter for %(seconds)s seconds.",
    rules.seconds,
  );
  const inForce = Object.entries(advantages()).filter(([rule]) => rules[rule]);
  return {
    title: gettext("Defend the shelter"),
    aim: gettext("Find the raiders, and keep them from the shelter."),
    steps: [
      ["hut", interpolate(task, rules)],
      ["mask", gettext("Raiders shoot. Run up to them, and strike until they are down.")],
      [
        "star",
        gettext("Team points: +10 if the shelter stands, +3 a raider, −10 a fall, −0.1 a bump."),
      ],
      ...inForce.map(([, step]) => step),
    ],
  };
}

export const strikeAdvice = (device) =>
  ({
    keyboard: gettext("Press Space to strike."),
    touch: gettext("Tap the yellow button to strike."),
    gamepad: gettext("Press A to strike."),
  })[device];

/** What to do about a raider that is in reach or in sight, if one is. */
export function fightHint({ world, own, raiders }, device) {
  if (raiders.some((raider) => world.canStrike(own, raider))) {
    return { text: strikeAdvice(device), tone: "plenty" };
  }
  if (raiders.some((raider) => own.inSight(raider))) {
    return { text: gettext("A raider! Get close, and strike."), tone: "half" };
  }
}

export function defenceHint(world, device) {
  const { own, rules, arrivals, raiders, wave } = world;
  if (!own.health) {
    return { text: gettext("You have fallen. You get up when the ring is full."), tone: "hurry" };
  }
  const fight = fightHint(world, device);
  if (fight) return fight;
  if (lately(world, "breach", NOTICE_TICKS)) {
    return { text: gettext("The shelter is under fire!"), tone: "hurry" };
  }
  if (lately(world, "wave", NOTICE_TICKS)) {
    return { text: gettext("Raiders are coming out of the tunnels!"), tone: "half" };
  }
  if (wave && !raiders.length && arrivals[world.arrived]?.wave > wave) {
    return { text: gettext("That wave is beaten. Get ready for the next."), tone: "plenty" };
  }
  const advantage = ["double_damage", "further_sight"].find((rule) => rules[rule]);
  if (advantage && own.nearAlly) return { text: advantages()[advantage][1], tone: "plenty" };
  return { text: defenceWords(rules).aim };
}

function ending({ defeated, achieved }) {
  if (defeated) return gettext("The shelter has fallen");
  return achieved ? gettext("Every raider is down") : gettext("The shelter stands");
}

export function defenceOutcome(world) {
  const labels = {
    shelter: ["hut", gettext("Shelter saved")],
    raiders: ["mask", gettext("Raiders down")],
    falls: ["heartbreak", gettext("Falls")],
    bumps: ["bump", gettext("Bumps")],
  };
  return {
    icon: world.defeated ? "flame" : "yes",
    title: ending(world),
    tally: tally(world).map(({ name, times, points }) => [
      ...labels[name],
      name === "shelter" ? (times ? "✓" : "✗") : `${times}`,
      decimal(points, "exceptZero"),
    ]),
    detail: interpolate(gettext("Team points: %(points)s"), { points: decimal(points(world)) }),
  };
}
