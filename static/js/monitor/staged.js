// A participant's run of a game that the server steps: followed as it grows, or played again.

import { openLine } from "../gymnasium/line.js";
import { Screen } from "../gymnasium/screen.js";
import { showStatus } from "./feed.js";

const game = JSON.parse(document.getElementById("game-data").textContent);
const screen = new Screen(document.getElementById("game"), game.run.rules);

while (true) {
  let [why, ended] = ["The connection was lost.", false];
  screen.showQueue(0);
  const line = openLine(`${location.pathname}stage/`, {
    onNews({ queue, live, over, problem }) {
      if (queue) screen.showQueue(queue);
      if (live !== undefined) showStatus(...(live ? ["Live", "open"] : ["Ended"]));
      if (over || problem) [why, ended] = [problem, true];
    },
    onPicture(picture) {
      screen.cover();
      screen.draw(picture);
    },
  });
  await line.closed;
  if (!ended || why) showStatus("Not shown", "failed");
  await screen.ask("Play again", why);
}
