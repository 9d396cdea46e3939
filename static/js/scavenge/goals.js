// What a run is for. A goal lays out the items, says which are wanted, and may end early.

import { rowAndColumn } from "./cells.js";
import { BASE, CLUE, TARGET } from "./items.js";

const marker = (kind) => (cell) => ({ kind, cell, weight: 0 });

function supplies({ level, stock, weights }, rng) {
  const fixed = level.fixed_items.length > 0;
  const kinds = fixed ? level.fixed_items : rng.shuffled(stock);
  const places = fixed ? level.places : rng.shuffled(level.places);
  const items = kinds
    .slice(0, places.length)
    .map((kind, index) => ({ kind, cell: places[index], weight: weights[kind] }));
  return { items, wanted: [...new Set(items.map((item) => item.kind))].sort(), quota: 0 };
}

function shoppingList(setup, rng) {
  const { items, wanted: kinds } = supplies(setup, rng);
  const unique = kinds.filter((kind) => items.filter((item) => item.kind === kind).length === 1);
  const wanted = rng.shuffled(unique.length ? unique : kinds).slice(0, setup.rules.list_length);
  return { items, wanted, quota: items.filter((item) => wanted.includes(item.kind)).length };
}

const nothing = () => ({ items: [], wanted: [], quota: 0 });

function targets({ level, rules }, rng) {
  const items = rng.shuffled(level.places).slice(0, rules.targets).map(marker(TARGET));
  return { items, wanted: [TARGET], quota: rules.targets_to_tag };
}

function baseAndClues({ level, rules }, rng) {
  function nearestFirst(origin) {
    const [originRow, originColumn] = rowAndColumn(origin, level.width);
    const distance = (cell) => {
      const [row, column] = rowAndColumn(cell, level.width);
      return (row - originRow) ** 2 + (column - originColumn) ** 2;
    };
    return [...level.places].sort((one, other) => distance(one) - distance(other));
  }

  const farHalf = nearestFirst(level.start).slice(Math.floor(level.places.length / 2));
  const base = farHalf[rng.below(farHalf.length)];
  const near = nearestFirst(base).slice(1, 1 + 2 * rules.clues);
  const clues = rng.shuffled(near).slice(0, rules.clues).map(marker(CLUE));
  return { items: [marker(BASE)(base), ...clues], wanted: [BASE], quota: 1 };
}

export const GOALS = {
  scavenge: { layOut: supplies },
  "shopping-list": { layOut: shoppingList },
  explore: { layOut: nothing, untilRevealed: true },
  hunt: { layOut: targets },
  search: { layOut: baseAndClues, byTouch: true },
  sneak: { layOut: nothing, guarded: true },
  together: { layOut: supplies, seats: 2 },
  defend: { layOut: nothing },
};
