// Which sprites a world shows, and where, in tiles. The clips' `figures.py` does the same.

import { centre } from "../scavenge/cells.js";
import { LYING } from "../scavenge/items.js";
import { HEADINGS, TICKS_PER_SECOND, TILE } from "../scavenge/rules.js";

export const figure = (sprite, [x, y], size, opacity = 1) => ({ sprite, x, y, size, opacity });

export const middle = (cell, world) => centre(cell, world.level.width).map((units) => units / TILE);

export const lying = (world, { sizes }) =>
  world.items
    .filter((item, index) => world.states[index] === LYING && world.seen.has(item.cell))
    .map((item) => figure(item.kind, middle(item.cell, world), sizes.item));

export const gates = (world, { landmarks }) =>
  world.scouting ? landmarks.gates.map((place) => figure("gate", place, 1)) : [];

export const stash = (world, { landmarks, sizes }) =>
  world.teamWorld.events
    .flatMap((event) => (event.kind === "deliver" ? event.items : []))
    .slice(0, landmarks.stash.length)
    .map((index, place) => figure(world.items[index].kind, landmarks.stash[place], sizes.stashed));

const poseAt = (tick, moving, { poses, ticks }) =>
  moving ? poses[Math.floor(tick / ticks) % poses.length] : 0;

export function character({ avatar, number, health }, tick, { looks, walk, sizes }, [x, y]) {
  const name = `${looks[number].sprite}${avatar.heading}-${poseAt(tick, avatar.speed, walk)}`;
  return figure(health === 0 ? looks[number].fallen : name, [x, y - sizes.lift], sizes.character);
}

/** `kind` is "guard" or "raider". */
export function foe(kind, { facing, walking }, tick, { walk, sizes }, [x, y]) {
  const heading = Math.round((facing * HEADINGS.length) / 360) % HEADINGS.length;
  const name = `${kind}-${heading}-${poseAt(tick, walking, walk)}`;
  return figure(name, [x, y - sizes.lift], sizes.character);
}

/** Those in sight, this share of the way from the tick before to the latest. */
export const shots = (flying, world, { sizes }, share) =>
  flying
    .filter((shot) => world.inSight(shot))
    .map(({ x, y, dx, dy }) => [(x - dx * (1 - share)) / TILE, (y - dy * (1 - share)) / TILE])
    .map((place) => figure("shot", place, 0.6 * sizes.zoom));

/** The name of the sprite in which a seat faces the viewer. */
export const portrait = ({ looks }, seat) => `${looks[seat].sprite}4-0`;

/** The index of the item that the use key would take or be refused, if any. */
export function itemInReach(world) {
  if (world.scouting || world.canDeliver || world.goal.byTouch) return undefined;
  const near = world.withinReach();
  return near.find((index) => world.canTake(index)) ?? near[0];
}

export function highlight(world, { sizes }) {
  const index = itemInReach(world);
  if (index === undefined) return [];
  const sprite = world.canTake(index) ? "reach" : "out-of-room";
  return [figure(sprite, middle(world.items[index].cell, world), sizes.item * 1.4)];
}

/** The avatar's place, for as long as a newcomer may be looking for it. A team has the mark. */
export function findYourself({ tick, avatar, teammates }) {
  if (teammates?.length) return [];
  return tick < 3 * TICKS_PER_SECOND ? [[avatar.x / TILE, avatar.y / TILE - 0.5]] : [];
}

/** An arrow that bobs above each of the places, or below one that is near the top. */
export const pointers = (places, { sizes: { zoom } }, now) =>
  places.map(([x, y]) => {
    const away = (1.15 + 0.15 * Math.sin(now / 4)) * zoom;
    const below = y < 1.4 * zoom;
    const sprite = below ? "pointer-up" : "pointer";
    return figure(sprite, [x, below ? y + away + 0.5 : y - away], 1.1 * zoom);
  });

/** `now` is in ticks. With `calm`, each part stands still at the middle of its way, and fades. */
export const effects = (world, art, places, now, calm) =>
  world.events.flatMap((event) =>
    (art.effects[event.kind] ?? []).flatMap((part) => {
      const age = Math.max(0, now - event.tick) / part.ticks;
      if (age >= 1 || (part.start === "place" && !world.inSight(event))) return [];
      const opacity = along(part.opacity, age);
      return play(part, event, world, art, places, calm ? 0.5 : age, opacity);
    }),
  );

function play(part, event, world, { landmarks, sizes: { zoom } }, places, age, opacity) {
  const items = event.items.map((index) => world.items[index]);
  const anchors = {
    ...landmarks,
    avatar: places[event.seat],
    teammate: places[event.teammate],
    place: [event.x / TILE, event.y / TILE],
    item: middle(items[0]?.cell ?? world.cell, world),
  };
  const [x, y] = anchors[part.start].map((from, axis) =>
    along([from, anchors[part.end][axis]], age),
  );
  const names = part.sprite === "item" ? items.map((item) => item.kind) : [part.sprite];
  return names.map((name, number) => {
    const fan = (number - (names.length - 1) / 2) * age;
    const place = [x + (along(part.sway, age) + fan) * zoom, y - along(part.rise, age) * zoom];
    const largest = Math.max(...part.size) * zoom;
    return { ...figure(name, place, along(part.size, age) * zoom, opacity), largest };
  });
}

function along(track, age) {
  const position = age * (track.length - 1);
  const step = Math.floor(position);
  return track[step] + ((track[step + 1] ?? track[step]) - track[step]) * (position - step);
}
