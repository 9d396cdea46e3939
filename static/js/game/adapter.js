// Our own game, as the pages of a study see any game. See docs/extending.md.

import { encode } from "../scavenge/keys.js";
import { TICKS_PER_SECOND } from "../scavenge/rules.js";
import { Board } from "./board.js";
import { runClock } from "./loop.js";
import { playRun, resultActions } from "./play.js";
import { guide, Replay, ticksOf } from "./replay.js";
import { loadSprites } from "./sprites.js";

export { playMatch } from "./match/play.js";

/** Does, for any run like this one, what would otherwise use up a match's countdown. */
export const prepareMatch = ({ art }) => loadSprites(art);

// Keys come in bursts. With this many in hand, the picture keeps moving between them.
const RESERVE = TICKS_PER_SECOND;

// It pauses when its player turns away, and so raises those flags itself.
export const watchesAttention = true;

export async function play(container, { setup, art }, { onTick, ...page }) {
  const { device, fps } = await playRun(container, {
    ...page,
    setup,
    art,
    onTick(keys, world) {
      const { tick, over, avatar } = world;
      const hash = tick % TICKS_PER_SECOND ? undefined : world.hash();
      onTick({ key: encode([keys]), hash, over, place: [avatar.x, avatar.y] });
    },
  });
  return { device, fps, actions: resultActions(container) };
}

/** Resolves to what shows these keys in a container. Those of `others` may be newer too. */
export async function replayer(game) {
  const sprites = await loadSprites(game.art);
  return (container, keys, others = game.others) =>
    new Replay(container, { ...game, sprites, keys, others });
}

/** Shows a run while its `keys` grow, and a team's `others`, until it is `over`. */
export async function follow(container, game, run) {
  const sprites = await loadSprites(game.art);
  const board = new Board(container, { ...game, sprites, guide, silent: true });
  const { world } = board;
  let ticks = [];
  const inHand = () => {
    if (ticks.length < run.keys.length) ticks = ticksOf({ ...game, ...run });
    return world.over ? 0 : ticks.length - world.tick;
  };
  const step = () => inHand() && board.step(...ticks[world.tick]);
  await runClock({
    over: () => run.over && !inHand(),
    speed: () => (run.over ? 1 : Math.min(1, inHand() / RESERVE + 0.25)),
    tick: step,
    draw: (share) => {
      // After joining late, or coming back to the tab.
      if (inHand() > 3 * RESERVE) while (inHand() > RESERVE) step();
      board.draw(inHand() ? share : 1);
    },
  });
  board.remove();
}
