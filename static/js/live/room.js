// The waiting room's socket. While the page is in view, it says so once a second.

import { pause } from "../pause.js";

const BEAT_MS = 1000;
// Longer than the server takes to tell of a match, which may be large.
const SILENCE_MS = 15_000;

/** Resolves to the match. `onLost` is awaited before each new try. */
export async function waitForMatch(path, { onRoom, onLost, signal }) {
  while (!signal.aborted) {
    const match = await attend(path, onRoom, signal);
    if (match) return match;
    await Promise.all([onLost(), pause(BEAT_MS)]);
  }
}

/** Resolves to nothing if the connection ends first. */
function attend(path, onRoom, signal) {
  const socket = new WebSocket(location.origin.replace("http", "ws") + path);
  const ended = new AbortController();
  let timer;
  return new Promise((resolve) => {
    const end = (match) => {
      ended.abort();
      clearTimeout(timer);
      socket.close();
      resolve(match);
    };
    const after = (ms, action) => {
      clearTimeout(timer);
      timer = setTimeout(action, ms);
    };
    const report = () => {
      if (socket.readyState !== WebSocket.OPEN) return;
      socket.send(document.hidden ? "away" : "here");
      after(SILENCE_MS, end);
    };
    const on = (target, type, listener) =>
      target.addEventListener(type, listener, { signal: ended.signal });

    after(SILENCE_MS, end);
    on(socket, "open", report);
    on(document, "visibilitychange", report);
    on(socket, "close", () => end());
    on(signal, "abort", () => end());
    on(socket, "message", ({ data }) => {
      const news = JSON.parse(data);
      if (news.match) return end(news.match);
      onRoom(news);
      clearTimeout(timer);
      if (!document.hidden) after(BEAT_MS, report);
    });
  });
}
