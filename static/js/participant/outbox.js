// Delivers notes and pieces of audio or film, and keeps each until the server has it.
// Loading this module also sends what earlier pages left.

import { pause } from "../pause.js";
import { erased, owner, ownStash } from "./owner.js";
import { keyOf, store } from "./store.js";

const RETRY_MS = 1000;
const TIMEOUT_MS = 20_000;
// What it was about no longer exists, so nothing is lost by dropping it.
export const GONE = [404, 410];
// It will never be taken, however often it is sent.
const REJECTED = [400, 413, 422];

/** Whether any of this participant's work had to be dropped. */
export const incomplete = ownStash("incomplete");
/** Fires `change` when a parcel is stored or done with, and `gone` as in `GONE` for this page's. */
export const outbox = new EventTarget();

let queue = [];
let sending = false;
const seen = new Set();

const changed = () => outbox.dispatchEvent(new Event("change"));
// A parcel from an older release names nobody.
const isOwn = ({ parcel }) => (parcel.owner ?? owner) === owner;
const allStored = () => queue.every(({ stored }) => stored);

export const waiting = () => queue.filter(isOwn).length;

async function until(condition) {
  while (!condition()) {
    await new Promise((resolve) => outbox.addEventListener("change", resolve, { once: true }));
  }
}

function bodyOf({ note, label, audio, film }) {
  if (note) return JSON.stringify([note]);
  const body = new FormData();
  body.set("label", JSON.stringify(label));
  body.set(film ? "film" : "audio", new Blob([film ?? audio]));
  return body;
}

async function deliver(parcel) {
  // The token of the parcel's own page may be out of date by now.
  const current = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  const response = await fetch(parcel.url, {
    method: "POST",
    headers: { "X-CSRFToken": current ?? parcel.token },
    body: bodyOf(parcel),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => null);
  return response?.status;
}

function drop(entries) {
  queue = queue.filter((entry) => !entries.includes(entry));
  for (const { parcel } of entries) store.remove(parcel);
  changed();
}

async function drain() {
  if (sending) return;
  sending = true;
  while (queue.length) {
    const [entry] = queue;
    const status = await deliver(entry.parcel);
    if (status === 204) {
      drop([entry]);
    } else if (GONE.includes(status) || REJECTED.includes(status)) {
      if (REJECTED.includes(status) && isOwn(entry)) incomplete.write(true);
      else if (entry.fresh) outbox.dispatchEvent(new Event("gone"));
      entry.onRefusal?.(status);
      drop([entry]);
    } else {
      // Other addresses get their turn. A take stays in order, as it is used up to its first gap.
      const failed = ({ parcel }) => Number(parcel.url === entry.parcel.url);
      queue.sort((one, other) => failed(one) - failed(other));
      await pause(RETRY_MS * (0.5 + Math.random()));
    }
  }
  sending = false;
}

function enqueue(entry) {
  const key = keyOf(entry.parcel).join();
  if (seen.has(key)) return;
  seen.add(key);
  queue.push(entry);
  drain();
}

async function takeUpStored() {
  for (const parcel of await store.all()) enqueue({ parcel, stored: true });
  changed();
}

/** `content` has a `url`, a CSRF `token`, and either a `note` or a `label` with its `audio` or `film`. */
export async function send(content, onRefusal) {
  if (erased.aborted) return;
  const entry = { parcel: { ...content, owner }, onRefusal, fresh: true };
  enqueue(entry);
  entry.stored = await store.put(entry.parcel);
  changed();
}

/** Resolves once leaving the page would lose nothing. */
export const safeToLeave = () => until(allStored);

/** Resolves once nothing of this participant's waits, from this tab or any other. */
export async function drained() {
  await takeUpStored();
  while (waiting()) {
    await until(() => !waiting());
    await takeUpStored();
  }
}

/** Deletes what this participant has waiting. */
export function abandon() {
  incomplete.write(true);
  drop(queue.filter(isOwn));
}

erased.addEventListener("abort", () => {
  abandon();
  store.removeAllOf(owner);
});
addEventListener("beforeunload", (event) => allStored() || event.preventDefault());
takeUpStored();
