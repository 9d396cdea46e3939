// Plays seats with the pages' own client. Each line of input asks for one, and each line of output
// tells how one ended. Node 20 needs --experimental-websocket.

import { createInterface } from "node:readline";
import { MatchClient } from "../../static/js/game/match/client.js";
import { DOWN, LEFT, RIGHT, UP, USE } from "../../static/js/scavenge/keys.js";

// A seal, too, makes a client play what is due.
const FRAME_MS = 25;
const WAYS = [0, UP, DOWN, LEFT, RIGHT, UP | LEFT, UP | RIGHT, DOWN | LEFT, DOWN | RIGHT];

const playing = new Set();
const wallClock = () => (performance.timeOrigin + performance.now()) / 1000;

/** Changes its keys three times a second, so that its partner often guesses wrong. */
function restless() {
  let keys = 0;
  return () => {
    if (Math.random() < 0.1) {
      keys = WAYS[Math.floor(Math.random() * WAYS.length)] | (Math.random() < 0.5 ? USE : 0);
    }
    return keys;
  };
}

function play({ id, url, headers, game, listen }) {
  const [heard, said] = [[], []];
  const open = () => {
    const socket = new WebSocket(url, { headers });
    if (!listen) return socket;
    socket.addEventListener("message", ({ data }) => heard.push([wallClock(), data]));
    const send = socket.send.bind(socket);
    socket.send = (text) => {
      said.push([wallClock(), text]);
      send(text);
    };
    return socket;
  };
  const about = () => ({ device: "keyboard", fps: 60 });
  const client = new MatchClient(game, { open, about, readKeys: restless() });
  client.flags.add("synthetic");
  const seat = { id, client, heard, said, rollbacks: 0 };
  const confirm = client.prediction.confirm.bind(client.prediction);
  client.prediction.confirm = (keys) => {
    const corrected = confirm(keys);
    seat.rollbacks += corrected;
    return corrected;
  };
  playing.add(seat);
}

function frame() {
  for (const seat of playing) {
    const { client, ...rest } = seat;
    client.advance();
    if (!client.ending) continue;
    playing.delete(seat);
    // The world that was on the screen, which rollbacks have kept in line with the sealed one.
    const { world } = client.prediction;
    console.log(JSON.stringify({ ...rest, word: client.ending.type, hash: world.hash() }));
  }
}

setInterval(frame, FRAME_MS);
createInterface({ input: process.stdin })
  .on("line", (line) => play(JSON.parse(line)))
  .on("close", () => process.exit());
