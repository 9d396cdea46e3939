// The parts of the HUD in a defence. Each is an element, and a function that updates it.

import { gettext, interpolate } from "../../i18n.js";
import { TICKS_PER_SECOND } from "../../scavenge/rules.js";
import { element, onChange } from "../dom.js";
import { portrait } from "../figures.js";
import { lately, points, waves } from "./readings.js";
import { decimal } from "./words.js";

// Of a meter: with no more than this left, it takes on the colour of that phase of the timer.
const WARNINGS = { hurry: 0.25, half: 0.5, plenty: 1 };

export function healthPart(world, art, sprites) {
  const face = sprites.icon(portrait(art, world.seat));
  face.classList.add("game-face");
  const [part, show] = meter(face, gettext("Your health"), world.rules.health);
  return [part, () => show(world.own.health, lately(world, "hit", TICKS_PER_SECOND / 3))];
}

export function shelterPart(world, sprites) {
  const [part, show] = meter(sprites.icon("hut"), gettext("Shelter"), world.rules.shelter_health);
  const isHit = () => lately(world, "breach", TICKS_PER_SECOND);
  return [part, () => show(world.teamWorld.shelterHealth, isHit())];
}

export function wavePart(world, sprites) {
  const part = element("div", "game-wave");
  const show = onChange((wave) => {
    const values = { wave, waves: waves(world) };
    part.title = interpolate(gettext("Wave %(wave)s of %(waves)s"), values);
    const digits = element("b", "game-digits", `${wave}/${values.waves}`);
    part.replaceChildren(sprites.icon("mask", part.title), digits);
  });
  return [part, () => show(world.wave)];
}

export function pointsPart(world, sprites) {
  const digits = element("b", "game-digits");
  const part = element("div", "game-points", sprites.icon("star", gettext("Points")), digits);
  const show = onChange((sum) => digits.replaceChildren(decimal(sum)));
  return [part, () => show(points(world))];
}

function meter(icon, name, whole) {
  const [digits, fill] = [element("b", "game-digits"), element("span")];
  const part = element("div", "game-meter", icon, element("span", "game-bar", fill), digits);
  Object.assign(part, { role: "meter", title: name, ariaValueMax: whole });
  const show = onChange((left, isHit) => {
    digits.textContent = part.ariaValueNow = left;
    fill.style.translate = `${(left / whole - 1) * 100}%`;
    part.dataset.tone = Object.keys(WARNINGS).find((tone) => left / whole <= WARNINGS[tone]);
    part.classList.toggle("game-hit", isHit);
  });
  return [part, show];
}
