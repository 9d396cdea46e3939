// For benchmarks/screens.py, in a page of /play/together/: plays a seat, and logs what was drawn.

const DIRECTIONS = 15;
const CODES = ["KeyW", "KeyS", "KeyA", "KeyD", "Space"];
const game = {};

window.loadMatch = async () => {
  const root = document.querySelector("[rel=icon]").href;
  const names = "match/play match/client match/viewpoint stage viewpoint tutorial/teammate";
  const modules = names.split(" ").map((name) => import(new URL(`js/game/${name}.js`, root).href));
  Object.assign(game, ...(await Promise.all(modules)));
};

function after({ prototype }, name, then) {
  const method = prototype[name];
  prototype[name] = function (...values) {
    method.apply(this, values);
    then(this);
  };
}

window.playSeat = async (socket, seat, shotsAtSeconds) => {
  const log = { frames: [], framesToMove: [], shots: [] };
  let [client, world, held, waited] = [undefined, undefined, 0, undefined];
  const inPlay = () => client?.time > 0 && !world.over;
  const isStill = () => {
    const [before, last] = log.frames.slice(-2).map(({ own }) => own);
    return last && Math.hypot(last[0] - before[0], last[1] - before[1]) < 0.01;
  };

  after(game.MatchClient, "advance", (it) => (client = it));
  after(game.LiveViewpoint, "update", (it) => (world = it));
  after(game.Stage, "draw", ({ canvas }) => {
    if (!inPlay()) return;
    const [drawn, predicted] = [world.places(), world.world.seats.map(game.placeOf)];
    const at = (client.time * 1000) / 30;
    log.frames.push({
      at,
      own: drawn[seat],
      ownUnsmoothed: predicted[seat],
      teammate: drawn[1 - seat],
      teammatePredicted: predicted[1 - seat],
      behindMs: at - ((world.teamWorld.tick - 0.5) * 1000) / 30,
    });
    if (at / 1000 >= shotsAtSeconds[log.shots.length]) {
      log.shots.push(canvas.toDataURL("image/jpeg", 0.95).split(",")[1]);
    }
    if (waited === undefined) return;
    waited++;
    if (isStill()) return;
    log.framesToMove.push(waited);
    waited = undefined;
  });

  // At first both go for the same items, so that some pick-ups are lost.
  const isMine = (cell) => world.tick < 150 || game.isLeft(cell, world.level) === Boolean(seat);
  const pressing = setInterval(() => {
    if (!inPlay()) return;
    const goHome = world.tick > 30 * (world.rules.seconds - 8);
    const keys = game.teammatesKeys(world.world, world.own, { goHome, isMine });
    // A pick-up holds the avatar by the rules, which is no lag.
    const starts = keys & DIRECTIONS && !(held & DIRECTIONS) && !world.own.heldFor;
    if (starts && isStill()) waited ??= 0;
    for (const [bit, code] of CODES.entries()) {
      if (!((keys ^ held) & (1 << bit))) continue;
      const type = keys & (1 << bit) ? "keydown" : "keyup";
      document.body.dispatchEvent(new KeyboardEvent(type, { code }));
    }
    held = keys;
  }, 13);

  const data = JSON.parse(document.getElementById("game-data").textContent);
  await game.playMatch(document.getElementById("game"), { ...data, seat }, { socket });
  clearInterval(pressing);
  return { ...log, hashes: client.prediction.hashes };
};
