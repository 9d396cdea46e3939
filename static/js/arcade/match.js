// A match beside an agent, which the server plays. It is asked for only once the visitor is ready.

import { Board } from "../game/board.js";
import { Controls } from "../game/controls/controls.js";
import { playMatch } from "../game/match/play.js";
import { resultScreen, startScreen } from "../game/screens.js";
import { loadSprites } from "../game/sprites.js";
import { briefing, useLabel } from "../game/words.js";
import { gettext } from "../i18n.js";

/** Resolves once a last screen is showing. */
export async function playBesideAgent(container, data) {
  const guide = { hint: () => ({ text: "" }), pointers: () => [] };
  const board = new Board(container, { ...data, sprites: await loadSprites(data.art), guide });
  const controls = new Controls(board.game, { useLabel: useLabel(board.world) });
  let answer;
  await startScreen(board, controls, briefing(board.world), async () => {
    answer = await askForMatch(data.start);
  });
  controls.close();
  if (answer.problem) {
    return resultScreen(board, { icon: "puzzled", ...inWords(answer.problem) });
  }
  board.remove();
  await playMatch(container, data, { socket: answer.socket, briefedOn: board });
}

const askForMatch = (path) =>
  new Promise((resolve) => {
    const socket = new WebSocket(location.origin.replace("http", "ws") + path);
    socket.onmessage = ({ data }) => resolve(JSON.parse(data));
    socket.onclose = () => resolve({ problem: "unreachable" });
  });

const inWords = (problem) =>
  ({
    busy: {
      title: gettext("The agents are busy"),
      detail: gettext("They are playing with other visitors. Please try again in a minute."),
    },
    failed: {
      title: gettext("This agent could not start"),
      detail: gettext("Please try another partner."),
    },
    unreachable: {
      title: gettext("There is no connection"),
      detail: gettext("Please try again in a moment."),
    },
  })[problem];
