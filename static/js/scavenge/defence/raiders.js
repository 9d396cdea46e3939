// Raiders, and the waves in which they come.

import { centre } from "../cells.js";
import { Foe, PATROL } from "../guards.js";
import { lastTick, TICKS_PER_SECOND } from "../rules.js";
import { SHELTER } from "../tiles.js";

const FIRST_WAVE_TICK = 2 * TICKS_PER_SECOND;
const FILE_TICKS = 12;

/** In order of time. Each wave comes through two entrances, which the seed picks. */
export function arrivals({ level, rules }, rng) {
  const shelter = [...level.kinds.keys()].filter((cell) => level.kinds[cell] === SHELTER);
  const found = [];
  for (let wave = 0; wave < rules.waves; wave++) {
    const start = FIRST_WAVE_TICK + wave * rules.wave_seconds * TICKS_PER_SECOND;
    const entrances = rng.shuffled(level.entrances).slice(0, 2);
    const size = rules.defenders + rules.extra_raiders + wave * rules.wave_growth;
    for (let place = 0; place < size; place++) {
      const entrance = entrances[place % entrances.length];
      const post = shelter[rng.below(shelter.length)];
      found.push({ tick: start + place * FILE_TICKS, wave: wave + 1, entrance, post });
    }
  }
  const due = found.filter(({ tick }) => tick < lastTick(rules));
  return due.sort((one, other) => one.tick - other.tick);
}

/** Where a guard would patrol, it marches on the shelter and shoots at it. */
export class Raider extends Foe {
  constructor(number, { entrance, post }, setup, map) {
    super(entrance, post, setup, map);
    const [x, y] = centre(post, setup.level.width);
    this.face(post, 180);
    Object.assign(this, { number, mark: { x, y }, health: setup.rules.raider_health });
  }

  numbers() {
    return [...super.numbers(), this.health];
  }

  copy() {
    return Object.assign(Object.create(Raider.prototype), this);
  }

  doDuty() {
    this.state = PATROL;
    if (this.sees(this.mark)) return this.attack(this.mark);
    this.march(1);
    return false;
  }
}
