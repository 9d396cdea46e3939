// What the tutorial teaches for each goal. A lesson has an icon, a name, `done(world)`,
// `say(world, device)`, and optionally `places(world)` to point at and `prepare(world)`.
// A skill that is shown before its lesson counts, so nobody has to do a thing twice.

import { gettext, interpolate } from "../../i18n.js";
import { rowAndColumn } from "../../scavenge/cells.js";
import { BASE, DELIVERED, LYING } from "../../scavenge/items.js";
import { TICKS_PER_SECOND } from "../../scavenge/rules.js";
import { THICKET } from "../../scavenge/tiles.js";
import { findYourself, itemInReach, middle } from "../figures.js";
import { chaseHint, deliveryHint, itemHint } from "../hints.js";
import { percentSeen } from "../readings.js";
import { hidden } from "../threats.js";
import { deviceWords } from "../words.js";
import { defenceLessons } from "./defence.js";
import { isLeft } from "./teammate.js";

const TILES_TO_WALK = 2;
const PERCENT_TO_REVEAL = 80;
// Long enough to read the last lesson, for someone who is already inside when it comes.
const SHELTERED_TICKS = 2 * TICKS_PER_SECOND;

const plain = (text, values = {}) => ({ text: interpolate(text, values) });
const happened = (kind) => (world) =>
  world.events.some((event) => event.kind === kind && event.seat === world.seat);
const lying = (world) => world.items.filter((_, index) => world.states[index] === LYING);

const takeable = (world) =>
  lying(world)
    .filter(({ cell, kind }) => world.seen.has(cell) && world.wanted.includes(kind))
    .filter(({ cell }) => !(world.teammates.length && isLeft(cell, world.level)))
    .map(({ cell }) => middle(cell, world));

/** Says what the use key would do to an item in reach, and otherwise `text`. */
const unlessInReach = (text) => (world, device) => {
  const index = itemInReach(world);
  return index === undefined ? plain(text) : itemHint(world, index, device);
};

const walk = ({ sprite }) => ({
  icon: `${sprite}0-1`,
  name: gettext("Walk"),
  say: (_, device) => plain(gettext("%(move)s to walk."), deviceWords(device)),
  places: ({ avatar }) => findYourself({ tick: 0, avatar }),
  done({ cell, level: { start, width } }) {
    const [here, there] = [rowAndColumn(cell, width), rowAndColumn(start, width)];
    return Math.hypot(here[0] - there[0], here[1] - there[1]) >= TILES_TO_WALK;
  },
});

const walkInTeam = (own) => ({
  ...walk(own),
  say: (_, device) =>
    plain(gettext("You stand in the white ring. %(move)s to walk."), deviceWords(device)),
  places: () => [],
});

const splitUp = () => ({
  icon: "eye",
  name: gettext("Split up"),
  say: () => plain(gettext("Your teammate takes the left room. Search the right one.")),
  done: (world) =>
    happened("pickup")(world) ||
    world.items.some(({ cell }) => world.seen.has(cell) && !isLeft(cell, world.level)),
});

const look = (text) => ({
  icon: "eye",
  name: gettext("Look around"),
  say: () => plain(text),
  done: (world) => world.items.some(({ cell }) => world.seen.has(cell)),
});

const pickUp = () => ({
  icon: "radio",
  name: gettext("Pick up"),
  say: unlessInReach(gettext("Walk up to something with a white rim.")),
  places: takeable,
  done: happened("pickup"),
});

const overfill = () => ({
  icon: "bag",
  name: gettext("Fill the bag"),
  say(world, device) {
    const index = itemInReach(world);
    if (index !== undefined && !world.canTake(index)) {
      return plain(gettext("This will not fit. %(use)s to try anyway."), deviceWords(device));
    }
    return unlessInReach(gettext("Keep taking things, until one does not fit."))(world, device);
  },
  // Someone who delivers everything in small loads would have nothing left to be refused.
  prepare(world) {
    const left = lying(world).reduce((sum, item) => sum + item.weight, world.load);
    if (left > world.rules.bag_weight) return;
    for (const [index, state] of world.states.entries()) {
      if (state === DELIVERED) world.states[index] = LYING;
    }
  },
  places: takeable,
  done: happened("refuse"),
});

const deliver = (shelter) => ({
  icon: "blanket",
  name: gettext("Deliver"),
  say: (world, device) =>
    world.canDeliver
      ? deliveryHint(device)
      : plain(gettext("No room! Carry your load to the green shelter.")),
  places: () => [shelter],
  done: happened("deliver"),
});

function takeShelter(shelter) {
  let inside = 0;
  return {
    icon: "shelter",
    name: gettext("Take shelter"),
    say: (world) =>
      world.sheltered
        ? { text: gettext("Stay here. Be inside when the time runs out."), tone: "plenty" }
        : plain(gettext("You must end inside the shelter. Step in.")),
    prepare(world) {
      inside = world.sheltered ? inside + 1 : 0;
    },
    places: (world) => (world.sheltered ? [] : [shelter]),
    done: () => inside >= SHELTERED_TICKS,
  };
}

function shelterTogether(shelter) {
  const alone = takeShelter(shelter);
  return {
    ...alone,
    say: (world) =>
      world.sheltered
        ? { text: gettext("Stay here. You share one score, and both must get in."), tone: "plenty" }
        : alone.say(world),
    done: (world) => alone.done() && world.teammates.every(({ sheltered }) => sheltered),
  };
}

const reveal = () => ({
  icon: "compass",
  name: gettext("Reveal"),
  say: (world) =>
    plain(gettext("Head for the dark, until you have seen %(enough)s%. So far: %(percent)s%."), {
      enough: PERCENT_TO_REVEAL,
      percent: percentSeen(world),
    }),
  done: (world) => percentSeen(world) >= PERCENT_TO_REVEAL,
});

const tag = (icon, name, text) => ({
  icon,
  name,
  say: unlessInReach(text),
  places: takeable,
  done: (world) => world.achieved,
});

const hide = () => ({
  icon: "leaves",
  name: gettext("Hide"),
  say: () => plain(gettext("Step into a bush. Guards cannot see you there.")),
  places: (world) => [middle(world.level.kinds.indexOf(THICKET), world)],
  done: (world) => hidden(world) || world.achieved,
  prepare: heal,
});

const slipOut = (exit) => ({
  icon: "exit",
  name: gettext("Sneak out"),
  say: (world) =>
    world.combat.chasing
      ? chaseHint(world)
      : plain(gettext("Wait until the guard looks away, then go to the green exit.")),
  places: () => [exit],
  done: (world) => world.achieved,
  prepare: heal,
});

/** Nobody loses a lesson. */
function heal({ combat, rules }) {
  if (combat.health <= rules.health / 2) combat.health = rules.health;
}

export function lessonsFor(goal, { landmarks: { shelter }, looks: [own] }) {
  const carrying = [
    look(gettext("You see only what is ahead. Look for supplies in the next room.")),
    pickUp(),
    overfill(),
    deliver(shelter),
  ];
  if (goal === "defend") return defenceLessons(walkInTeam(own));
  if (goal === "together") {
    return [walkInTeam(own), splitUp(), ...carrying.slice(1), shelterTogether(shelter)];
  }
  const rest = {
    scavenge: [...carrying, takeShelter(shelter)],
    "shopping-list": carrying,
    explore: [reveal()],
    hunt: [
      look(gettext("You see only what is ahead. Head for the dark to find a target.")),
      tag("target", gettext("Tag"), gettext("Walk up to two targets, and tag them.")),
    ],
    search: [
      look(gettext("You see only what is ahead. Head for the dark to find footprints.")),
      tag(BASE, gettext("Find the base"), gettext("The base is near footprints. Walk up to it.")),
    ],
    sneak: [hide(), slipOut(shelter)],
  };
  return [walk(own), ...rest[goal]];
}
