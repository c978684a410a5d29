/** Telling the user that something is under way, done, or failed. */

import { messageOf } from "./api.js";
import { byId, save, sentence } from "./dom.js";

/** Milliseconds. A shorter wait shows nothing, since a flicker distracts more than it tells. */
const NOTICEABLE = 250;
/** Milliseconds, after which a wait shows its seconds and can be stopped. */
const LONG = 2000;
const TOAST_TIME = 6000;

/** @type {Set<{text: string, since: number, stopper: AbortController}>} */
const waits = new Set();
let ticker = 0;
let toastTimer = 0;

function tick() {
  const [oldest] = waits;
  const time = oldest ? performance.now() - oldest.since : 0;
  document.body.setAttribute("aria-busy", String(Boolean(oldest)));
  byId("waiting").hidden = time < NOTICEABLE;
  byId("stop").hidden = time < LONG;
  byId("waiting-time").textContent = time < LONG ? "" : `${Math.floor(time / 1000)} s`;
  if (oldest && byId("waiting-text").textContent !== oldest.text)
    byId("waiting-text").textContent = oldest.text;
  clearTimeout(ticker);
  if (oldest) ticker = setTimeout(tick, NOTICEABLE);
}

/**
 * Show progress while `work` runs. Its signal fires if the user stops it.
 * @template T @param {string} text @param {(signal: AbortSignal) => Promise<T>} work
 */
export async function waiting(text, work) {
  const wait = { text, since: performance.now(), stopper: new AbortController() };
  waits.add(wait);
  tick();
  try {
    return await work(wait.stopper.signal);
  } finally {
    waits.delete(wait);
    tick();
  }
}

byId("stop").onclick = () => waits.forEach((wait) => wait.stopper.abort());

/** @param {string} text @param {string} [command] */
export function toast(text, command = "") {
  byId("toast-text").textContent = text;
  byId("toast-command").textContent = command;
  byId("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), TOAST_TIME);
}

/** @param {unknown} error */
export const complain = (error) => toast(sentence(messageOf(error)));

/** Fetch a file, save it, and show the command that writes the same.
 * @param {(signal: AbortSignal) => Promise<Response>} request */
export function download(request) {
  return waiting("Preparing the download", async (signal) => {
    const response = await request(signal);
    const name = decodeURIComponent(response.headers.get("Content-Disposition")?.split("''")[1] ?? "maze");
    save(await response.blob(), name);
    toast(`Saved ${name}`, decodeURIComponent(response.headers.get("X-Command") ?? ""));
  }).catch(complain);
}

/** Copy an element's text. Over plain HTTP from another machine there is no clipboard, and it is selected.
 * @param {HTMLElement} element */
export async function copy(element) {
  try {
    await navigator.clipboard.writeText(element.textContent ?? "");
    toast("Copied the command");
  } catch {
    getSelection()?.selectAllChildren(element);
    if (element.id !== "toast-command") toast("The command is selected. Copy it with your browser");
  }
}
