/** Telling the user that something is under way, done, or failed. */

import { all, byId, pause, save } from "./dom.js";
import { failure } from "./words.js";

/** Milliseconds. A shorter wait shows nothing, since a flicker distracts more than it tells. */
const NOTICEABLE = 250;
/** Milliseconds, after which a wait shows its seconds and can be stopped. */
const LONG = 2000;
const TOAST_TIME = 6000;
const POLL = 20;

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

/** Resolves once nothing is under way, so that the page shows the result of the user's last edit. */
export async function settled() {
  do await pause(POLL);
  while (waits.size);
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
export function complain(error) {
  const { title, text } = failure(error);
  toast(`${title}. ${text}`);
}

/** Fetch a file, save it, and show the command that writes the same.
 * @param {(signal: AbortSignal) => Promise<Response>} request */
export async function download(request) {
  await settled();
  await waiting("Preparing the download", async (signal) => {
    const response = await request(signal);
    const name = decodeURIComponent(response.headers.get("Content-Disposition")?.split("''")[1] ?? "maze");
    save(await response.blob(), name);
    const showsCommands = all(".command").some((each) => each.checkVisibility());
    toast(
      `Saved ${name}${Number(response.headers.get("X-Doubts")) ? ". Some of it was hard to read, so compare it with the picture." : ""}`,
      showsCommands ? decodeURIComponent(response.headers.get("X-Command") ?? "") : "",
    );
  }).catch(complain);
}

/** Copy an element's text. Over plain HTTP from another machine there is no clipboard, and it is selected.
 * @param {HTMLElement} element */
export async function copy(element) {
  try {
    // A browser lets only a click begin the copying, but waits for what is to be copied.
    const text = settled().then(() => new Blob([element.textContent ?? ""], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    toast("Copied");
  } catch {
    await settled();
    getSelection()?.selectAllChildren(element);
    if (element.id !== "toast-command") toast("It is selected. Copy it with your browser");
  }
}
