// Plays a match between two of the browser's clients in simulated time, and prints what their
// screens showed. The referee here is the least that speaks replays/live/messages.py.

import { readFileSync } from "node:fs";
import { MatchClient } from "../../static/js/game/match/client.js";
import { LiveViewpoint } from "../../static/js/game/match/viewpoint.js";
import { savedWeight } from "../../static/js/game/readings.js";
import { LYING } from "../../static/js/scavenge/items.js";
import { decode } from "../../static/js/scavenge/keys.js";

const [BATCH, DELAY_MS, TICK_MS, FRAME_MS] = [3, 200, 1000 / 30, 1000 / 60];

/** The mishaps befall seat 0. Each is given in milliseconds from the start. */
function match({ setup, keys, oneWay = 75, jitter = 30, queue = 0, ...mishaps }) {
  const { stall, cut, hidden, reload, sleep, taps = [] } = mishaps;
  const tapWithin = (ms) => taps.findIndex((at) => at <= now && now < at + ms);
  const ticks = keys[0].length;
  const during = (span, seat) => seat === 0 && span && span[0] <= now && now < span[1];
  let [now, noise] = [-3000, 1];
  const agenda = [];
  const at = (time, act) => agenda.push({ time, act });
  const seats = keys.map(() => ({ log: "", waiting: [], late: 0, hashes: {} }));

  function oneWayOf(seat) {
    let last = now;
    return (act) => {
      noise = (noise * 48271) % 2147483647;
      last = Math.max(last + 0.001, now + oneWay + jitter * (noise / 2 ** 30 - 1));
      if (!seat && stall && stall[0] <= last && last < stall[1]) last = stall[1];
      at(last, act);
    };
  }

  function open(number) {
    const [seat, up, down] = [seats[number], oneWayOf(number), oneWayOf(number)];
    const tell = (news) => down(() => socket.onmessage?.({ data: JSON.stringify(news) }));
    const hear = ({ type, sent, first, keys, hashes }) => {
      if (type === "join") {
        Object.assign(seat, { tell, socket });
        tell({ type: "joined", ticks, batch: BATCH, delay_ms: DELAY_MS, now, keys: logs() });
      }
      if (type === "ping") tell({ type: "pong", sent, now });
      if (type === "keys") for (const at in keys) seat.waiting[first + Number(at)] = keys[at];
      if (type === "report") Object.assign(seat.hashes, Object.fromEntries(hashes));
    };
    const socket = { send: (text) => up(() => hear(JSON.parse(text))), close() {} };
    const answer = () => (during(cut, number) ? socket.onclose?.() : socket.onopen?.());
    at(now + (number ? 0 : queue), () => down(answer));
    return socket;
  }

  const logs = () => seats.map(({ log }) => log);
  const tellAll = (news) => seats.map((seat) => seat.tell?.(news));
  for (let first = 0; first < ticks; first += BATCH) {
    at((first + BATCH - 1) * TICK_MS + DELAY_MS, () => {
      for (const seat of seats) {
        for (let tick = first; tick < first + BATCH; tick++) {
          seat.late += !seat.waiting[tick];
          seat.log += seat.waiting[tick] ?? seat.log.at(-1) ?? "0";
        }
      }
      tellAll({ type: "sealed", first, keys: logs().map((log) => log.slice(first)) });
    });
  }
  at(ticks * TICK_MS + 1500, () => tellAll({ type: "over", keys: logs() }));

  // Left and right in turn, in place of the script.
  const tapped = (seat) => (!seat && tapWithin(150) >= 0 ? 4 << (tapWithin(150) % 2) : undefined);

  function load(seat) {
    const script = decode(keys[seat]);
    const asleep = () => (!seat && sleep && now > sleep ? 5000 : 0);
    const client = new MatchClient(
      { setup, seat },
      {
        open: () => open(seat),
        now: () => now * 1.0002 + 123456 * seat - asleep(),
        readKeys: () => tapped(seat) ?? script[client.prediction.world.tick],
        onSeal: (first) => world.noteSeal(first),
      },
    );
    const world = new LiveViewpoint(client);
    return { client, world, frames: [] };
  }

  const pages = [load(0), load(1)];
  if (cut) at(cut[0], () => seats[0].socket.onclose());
  if (reload) {
    at(reload, () => {
      pages[0].client.close();
      pages[0] = load(0);
    });
  }

  for (let frame = now; pages.some(({ client }) => !client.ending); frame += FRAME_MS) {
    for (;;) {
      agenda.sort((one, other) => one.time - other.time);
      if (!(agenda[0]?.time <= frame)) break;
      const { time, act } = agenda.shift();
      now = time;
      act();
    }
    now = frame;
    for (const [seat, { client, world, frames }] of pages.entries()) {
      if (during(hidden, seat)) continue;
      client.advance({ early: !seat && tapWithin(FRAME_MS) >= 0 });
      world.update();
      const lying = world.states.filter((state) => state === LYING).length;
      const shown = {
        score: savedWeight(world),
        seen: world.seen.size,
        lying,
        stumbled: client.stumbled,
        over: world.over,
      };
      frames.push({ now, time: Math.max(client.time, -999), places: world.places(), ...shown });
    }
  }
  return pages.map(({ client, world, frames }, seat) => {
    const { log, late, hashes } = seats[seat];
    const events = [...world.events];
    world.finish();
    const last = { tick: world.teamWorld.tick, score: savedWeight(world) };
    return { log, late, hashes, frames, events, last, ending: client.ending.type };
  });
}

const matches = Object.entries(JSON.parse(readFileSync(0, "utf8")));
console.log(JSON.stringify(Object.fromEntries(matches.map(([name, each]) => [name, match(each)]))));
