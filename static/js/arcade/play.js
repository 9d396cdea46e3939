// A run for the fun of it. Nothing is stored, and only a team's keys leave the browser.

import { playRun, resultActions } from "../game/play.js";
import { playBesideAgent } from "./match.js";
import { pageParts } from "./page.js";

const { container, data, leaving } = pageParts();
await (data.start ? playBesideAgent : playRun)(container, data);
resultActions(container).append(leaving);
leaving.hidden = false;
