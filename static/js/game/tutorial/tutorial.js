// The real game on a small level, with lessons in place of the clock. It records nothing.

import { gettext } from "../../i18n.js";
import { Board } from "../board.js";
import { Controls } from "../controls/controls.js";
import { element, onChange } from "../dom.js";
import { runClock } from "../loop.js";
import { resultScreen, startScreen } from "../screens.js";
import { loadSprites } from "../sprites.js";
import { useLabel } from "../words.js";
import { defendersKeys } from "./defence.js";
import { lessonsFor } from "./lessons.js";
import { isLeft, teammatesKeys } from "./teammate.js";

/** Takes `scavenge.tutorial.for_browser(goal)`. Resolves once the result screen is showing. */
export async function runTutorial(container, { goal, setup, art }) {
  const sprites = await loadSprites(art);
  const lessons = lessonsFor(goal, art);
  const script = goal === "defend" ? defendersKeys : teammatesKeys;
  let done = 0;
  const guide = {
    parts: [checklist(lessons, () => done, sprites)],
    hint: (world, device) => lessons[done]?.say(world, device) ?? { text: "" },
    pointers: (world) => lessons[done]?.places?.(world) ?? [],
  };
  const board = new Board(container, { setup, art, sprites, guide });
  board.game.classList.add("game-tutorial");
  const { world } = board;
  const controls = new Controls(board.game, { useLabel: useLabel(world) });

  await startScreen(board, controls, {
    title: gettext("Learn to play"),
    steps: [
      ["yes", gettext("Do what the yellow line says. There is no clock here.")],
      ...world.teammates.map(() => [
        "map",
        gettext("For this practice, your teammate is a simple script."),
      ]),
    ],
  });
  controls.capture(true);
  await runClock({
    over: () => done === lessons.length,
    tick() {
      // A teammate waits until the player has found themselves.
      const plan = {
        goHome: done === lessons.length - 1,
        isMine: (cell) => isLeft(cell, world.level),
      };
      const others = world.teammates.map((seat) => done && script(world, seat, plan));
      board.step(controls.read(), ...others);
      lessons[done].prepare?.(world);
      while (lessons[done]?.done(world)) done++;
    },
    draw: (share) => board.draw(share),
  });
  controls.close();
  resultScreen(board, {
    won: true,
    title: gettext("You are ready"),
    detail: gettext("In the real game, a clock is running."),
  });
}

function checklist(lessons, done, sprites) {
  const part = element("div", "game-lessons");
  const show = onChange((count) => {
    const icons = lessons.map(({ icon, name }, number) => {
      const shown = sprites.icon(number < count ? "yes" : icon, name);
      shown.classList.toggle("game-later", number > count);
      return shown;
    });
    part.replaceChildren(...icons, element("b", "", lessons[count]?.name ?? ""));
  });
  return [part, () => show(done())];
}
