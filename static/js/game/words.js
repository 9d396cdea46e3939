// What the game says about items, goals and the moment.

import { gettext, interpolate, ngettext } from "../i18n.js";
import { defends } from "./defence/readings.js";
import { defenceOutcome, defenceWords } from "./defence/words.js";
import { carries, percentSeen, saved, savedWeight } from "./readings.js";

export const itemName = (kind) =>
  ({
    water: gettext("Water"),
    beans: gettext("Beans"),
    torch: gettext("Torch"),
    medkit: gettext("First-aid kit"),
    map: gettext("Map"),
    cards: gettext("Cards"),
    book: gettext("Book"),
    matches: gettext("Matches"),
    soap: gettext("Soap"),
    battery: gettext("Battery"),
    teddy: gettext("Teddy"),
    compass: gettext("Compass"),
    rope: gettext("Rope"),
    radio: gettext("Radio"),
    toolbox: gettext("Toolbox"),
    blanket: gettext("Blanket"),
    daughter: gettext("Daughter"),
    son: gettext("Son"),
    grandpa: gettext("Grandpa"),
    generator: gettext("Generator"),
    suitcase: gettext("Suitcase"),
    target: gettext("Target"),
    clue: gettext("Clue"),
    base: gettext("Base"),
  })[kind];

/** A goal's title, its one-line aim, and the steps of its briefing, each with an icon. */
export function goalWords({ setup, rules, quota }) {
  if (defends({ setup })) return defenceWords(rules);
  const { seconds } = rules;
  const fill = (text) => interpolate(text, { ...rules, quota });
  const bag = [
    "bag",
    fill(gettext("Your bag holds a weight of %(bag_weight)s. Empty it at the shelter.")),
  ];
  const time = [
    "clock",
    fill(ngettext("You have %(seconds)s second.", "You have %(seconds)s seconds.", seconds)),
  ];
  return {
    scavenge: {
      title: gettext("Save what you can"),
      aim: gettext("Carry supplies and family to the shelter."),
      steps: [
        [
          "beans",
          fill(
            ngettext(
              "You have %(seconds)s second to collect supplies and family.",
              "You have %(seconds)s seconds to collect supplies and family.",
              seconds,
            ),
          ),
        ],
        bag,
        ["shelter", gettext("Be inside the shelter when the time runs out.")],
      ],
    },
    together: {
      title: gettext("Work as a team"),
      aim: gettext("Split up, and carry supplies to the shelter."),
      steps: [
        [
          "beans",
          fill(
            ngettext(
              "Split up, and collect for %(seconds)s second. You share one score.",
              "Split up, and collect for %(seconds)s seconds. You share one score.",
              seconds,
            ),
          ),
        ],
        bag,
        ["shelter", gettext("Both of you must be in the shelter at the end.")],
      ],
    },
    "shopping-list": {
      title: gettext("Fetch the list"),
      aim: gettext("Bring the things on the list to the shelter."),
      steps: [
        ["map", gettext("Bring the things shown at the top to the shelter, as fast as you can.")],
        bag,
        time,
      ],
    },
    explore: {
      title: gettext("Explore"),
      aim: gettext("Head for the dark, to reveal the map."),
      steps: [
        ["compass", gettext("Walk into the dark, to reveal as much of the map as you can.")],
        time,
      ],
    },
    hunt: {
      title: gettext("Hunt the targets"),
      aim: gettext("Find the targets and tag them."),
      steps: [
        [
          "target",
          fill(
            ngettext(
              "Find %(quota)s target. Walk up to it and tag it.",
              "Find %(quota)s targets. Walk up to each and tag it.",
              quota,
            ),
          ),
        ],
        time,
      ],
    },
    search: {
      title: gettext("Find the base"),
      aim: gettext("Find the hidden base. Footprints mean that it is near."),
      steps: [
        ["base", gettext("Find the hidden base and walk up to it.")],
        ["clue", gettext("Footprints mean that the base is near.")],
        time,
      ],
    },
    sneak: {
      title: gettext("Sneak out"),
      aim: gettext("Reach the green exit without being seen."),
      steps: [
        [
          "exit",
          fill(
            ngettext(
              "Reach the green exit within %(seconds)s second.",
              "Reach the green exit within %(seconds)s seconds.",
              seconds,
            ),
          ),
        ],
        ["alarm", gettext("Keep out of the guards' light. If they see you, they chase and shoot.")],
        ["leaves", gettext("Guards cannot see into bushes, or through them.")],
        ["heart", gettext("Each hit costs health. The more you keep, the better.")],
      ],
    },
  }[setup.goal];
}

/** What the start screen says. */
export function briefing(world) {
  const { title, steps } = goalWords(world);
  const scouting = ngettext(
    "First you get %(scouting_seconds)s second to look around.",
    "First you get %(scouting_seconds)s seconds to look around.",
    world.rules.scouting_seconds,
  );
  // A team's is read against a countdown, and the hint tells of scouting.
  const first =
    world.scouting && !world.teammates.length ? [["eye", interpolate(scouting, world.rules)]] : [];
  return { title, steps: [...first, ...steps] };
}

/** The word on the touch button, if the goal needs the use key at all. */
export function useLabel(world) {
  if (defends(world)) return gettext("Strike");
  return world.wanted.length && !world.goal.byTouch ? gettext("Use") : undefined;
}

/** How to move and how to use, on a device: each begins a sentence. */
export const deviceWords = (device) =>
  ({
    keyboard: { move: gettext("Hold the arrow keys"), use: gettext("Press Space") },
    touch: { move: gettext("Drag the stick"), use: gettext("Tap Use") },
    gamepad: { move: gettext("Tilt the left stick"), use: gettext("Press A") },
  })[device];

export const healthWords = ({ combat, rules }) =>
  interpolate(gettext("Health: %(left)s of %(health)s"), { ...rules, left: combat.health });

export function progressLabel(world) {
  if (world.goal.untilRevealed) return gettext("Seen");
  if (world.teammates.length) return gettext("Team");
  return carries(world) ? gettext("Saved") : gettext("Found");
}

function teamsEnding({ sheltered, teammates }) {
  if (teammates.every((teammate) => teammate.sheltered)) {
    return sheltered ? gettext("You both made it inside") : gettext("You were caught outside");
  }
  return sheltered
    ? gettext("Your teammate was caught outside")
    : gettext("You were both caught outside");
}

export function outcome(world) {
  if (defends(world)) return defenceOutcome(world);
  const fill = (text) =>
    interpolate(text, {
      weight: savedWeight(world),
      percent: percentSeen(world),
      found: world.delivered,
      quota: world.quota,
    });
  if (world.defeated) {
    const detail = gettext("You have no health left.");
    return { icon: "heartbreak", title: gettext("The guards got you"), detail };
  }
  if (world.combat) {
    const title = world.achieved ? gettext("You got out") : gettext("Time is up");
    return { won: world.achieved, title, detail: healthWords(world) };
  }
  if (world.teammates.length) {
    return {
      haul: saved(world),
      won: world.sheltered && world.teammates.every(({ sheltered }) => sheltered),
      title: teamsEnding(world),
      detail: fill(gettext("Weight saved together: %(weight)s")),
    };
  }
  if (world.setup.goal === "scavenge") {
    return {
      haul: saved(world),
      won: world.sheltered,
      title: world.sheltered ? gettext("You made it inside") : gettext("You were caught outside"),
      detail: fill(gettext("Weight saved: %(weight)s")),
    };
  }
  return {
    haul: carries(world) ? saved(world) : [],
    won: world.achieved,
    title: world.achieved ? gettext("You did it") : gettext("Time is up"),
    detail: fill(
      world.quota ? gettext("Found: %(found)s of %(quota)s") : gettext("Map seen: %(percent)s%"),
    ),
  };
}
