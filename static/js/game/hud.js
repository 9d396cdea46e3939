// The strip above the map, and the line of advice below it.

import { gettext } from "../i18n.js";
import * as defence from "./defence/hud.js";
import { defends } from "./defence/readings.js";
import { element, onChange } from "./dom.js";
import { portrait } from "./figures.js";
import { carries, progress, stillMissing, timer } from "./readings.js";
import { healthWords, itemName, progressLabel } from "./words.js";

export class Hud {
  strip = element("div", "game-hud");
  hint = element("p", "game-hint");
  #updates = [];

  constructor(world, art, sprites, { hint, parts }) {
    const add = ([part, update]) => {
      this.strip.append(part);
      this.#updates.push(update);
    };
    for (const part of parts ?? [timerPart(world, art, sprites)]) add(part);
    if (carries(world)) add(bagPart(world, art, sprites));
    if (world.setup.goal === "shopping-list") add(listPart(world, sprites));
    if (defends(world)) {
      add(defence.healthPart(world, art, sprites));
      add(defence.shelterPart(world, sprites));
      if (!parts)
        for (const part of [defence.wavePart, defence.pointsPart]) add(part(world, sprites));
    } else if (world.combat) add(healthPart(world, sprites));
    else if (!parts || world.teammates.length) add(progressPart(world, sprites));

    this.hint.role = "status";
    const showHint = onChange(({ text, tone = "" }) => {
      this.hint.textContent = text;
      this.hint.dataset.tone = tone;
    });
    this.#updates.push(() => showHint(hint()));
    this.update();
  }

  update() {
    for (const update of this.#updates) update();
  }
}

function timerPart(world, art, sprites) {
  const [icon, digits, fill] = [element("span"), element("b", "game-digits"), element("span")];
  const part = element("div", "game-timer", icon, digits, element("span", "game-bar", fill));
  part.role = "timer";
  const showPhase = onChange((phase) => {
    part.dataset.phase = phase;
    icon.replaceChildren(
      sprites.icon(phase === "scouting" ? "eye" : "clock", gettext("Time left")),
    );
  });
  const showSeconds = onChange((seconds) => {
    digits.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  });
  const update = () => {
    const { phase, seconds, share } = timer(world, art.hurry_seconds);
    showPhase(phase);
    showSeconds(seconds);
    fill.style.translate = `${(share - 1) * 100}%`;
  };
  return [part, update];
}

/** An item takes as many slots as it weighs. In a team, the player's own face says whose it is. */
function bagPart(world, art, sprites) {
  const sign = sprites.icon(
    world.teammates.length ? portrait(art, world.seat) : "bag",
    gettext("Bag"),
  );
  sign.classList.toggle("game-face", world.teammates.length > 0);
  const part = element("div", "game-bag");
  const show = onChange((bag) => {
    const filled = bag.map((index) => {
      const { kind, weight } = world.items[index];
      const slot = element("span", "game-slot game-filled", sprites.icon(kind, itemName(kind)));
      slot.style.setProperty("--weight", weight);
      return slot;
    });
    const length = world.rules.bag_weight - world.load;
    const free = Array.from({ length }, () => element("span", "game-slot"));
    part.replaceChildren(sign, ...filled, ...free);
  });
  return [part, () => show(world.bag)];
}

function healthPart({ combat, rules }, sprites) {
  const part = element("div", "game-health");
  part.role = "img";
  const show = onChange((health) => {
    const heart = (_, number) => sprites.icon(number < health ? "heart" : "no-heart");
    part.replaceChildren(...Array.from({ length: rules.health }, heart));
    part.ariaLabel = healthWords({ combat, rules });
  });
  return [part, () => show(combat.health)];
}

function listPart(world, sprites) {
  const icons = world.wanted.map((kind) => sprites.icon(kind, itemName(kind)));
  const update = () => {
    for (const [number, kind] of world.wanted.entries()) {
      icons[number].classList.toggle("game-done", !stillMissing(world, kind));
    }
  };
  return [element("div", "game-list", ...icons), update];
}

function progressPart(world, sprites) {
  const part = element("div", "game-progress");
  const show = onChange((icon, text) => {
    const label = element("span", "game-label", progressLabel(world));
    part.replaceChildren(label, sprites.icon(icon), element("b", "game-digits", text));
  });
  return [part, () => show(...progress(world))];
}
