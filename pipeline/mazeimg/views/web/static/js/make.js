/** The Make tab: worksheets, with a live preview. */

import { coalesced, Failure, sheets, Upload } from "./api.js";
import { button, byId, fill, make, notify, pause, read } from "./dom.js";
import { download, waiting } from "./feedback.js";
import { keep, kept } from "./memory.js";
import { failure, plain } from "./words.js";

/** Milliseconds. The preview waits so long for further keys. */
const SETTLED = 150;

const form = byId("choices", HTMLFormElement);
const sheet = byId("sheet", HTMLImageElement);
/** @type {Upload | undefined} */
let mask;
let page = 0;
/** The seed that the server drew, and the user didn't type. */
let drawnSeed = "";

function choices() {
  const { mask_text = "", ...others } = read(form);
  const names = String(mask_text)
    .split("\n")
    .filter((name) => name.trim());
  return { ...others, mask_text: names.length ? names : undefined };
}

/** The library fits a maze to its outline by choosing the seed, so one that it drew for another must go. */
function dropDrawnSeed() {
  if (form.seed.value === drawnSeed) form.seed.value = "";
}

/** @param {string} id @param {string[]} messages */
const list = (id, messages) =>
  byId(id).replaceChildren(
    ...messages.flatMap((text) => plain(text, form) || []).map((text) => make("li", {}, text)),
  );

const preview = coalesced(() =>
  waiting("Making the mazes", async (signal) => {
    let failed;
    await pause(SETTLED);
    try {
      const asked = choices();
      const made = await (await sheets("preview", { choices: asked, page }, mask, signal)).json();
      const isCurrent = JSON.stringify(asked) === JSON.stringify(choices());
      // The download must be what was shown.
      if (isCurrent && !form.seed.value) form.seed.value = drawnSeed = String(made.seed);
      URL.revokeObjectURL(sheet.src);
      sheet.src = URL.createObjectURL(new Blob([made.svg], { type: "image/svg+xml" }));
      sheet.hidden = false;
      byId("sheet-pages").hidden = made.pages < 2;
      byId("sheet-number").textContent = `Page ${made.page + 1} of ${made.pages}`;
      button("sheet-previous").disabled = made.page === 0;
      button("sheet-next").disabled = made.page === made.pages - 1;
      page = Math.min(page, made.pages - 1);
      byId("score").textContent = `· scores ${Math.round(made.score)}`;
      byId("make-command").textContent = made.command;
      list("make-warnings", made.warnings);
      list("make-notes", made.notes);
    } catch (error) {
      const isRefusal = error instanceof Failure && error.kind === "refused";
      failed = { ...failure(error, form), ...(isRefusal && { title: "These choices don't work" }) };
      byId("make-again").hidden = isRefusal;
      byId("make-command").textContent = "";
      list("make-warnings", []);
      list("make-notes", []);
    }
    notify("make-error", failed);
    sheet.classList.toggle("stale", Boolean(failed));
    button("save-pdf").disabled = button("save-key").disabled = Boolean(failed);
  }),
);

/** The tab has been chosen. */
export function show() {
  if (sheet.hidden) preview();
}

/** Fill the outline of a picture, or with no file the plain shape. @param {File} [file] */
export function setMask(file) {
  showMask(file && new Upload(file));
  dropDrawnSeed();
  preview();
}

/** @param {Upload} [upload] */
function showMask(upload) {
  const file = upload?.file;
  mask?.close();
  mask = upload;
  if (file) form.mask_text.value = "";
  if (file) byId("mask-name").closest("details")?.setAttribute("open", "");
  byId("mask-name").textContent = file?.name ?? "";
  byId("drop-mask").hidden = !file;
}

/** @param {number} by */
function turnPage(by) {
  page = Math.max(0, page + by);
  preview();
}

form.oninput = ({ target }) => {
  if (target === form.mask_text) setMask();
  preview();
};
button("make-again").onclick = preview;
button("shuffle").onclick = () => {
  form.seed.value = "";
  preview();
};
button("sheet-previous").onclick = () => turnPage(-1);
button("sheet-next").onclick = () => turnPage(1);
button("drop-mask").onclick = () => setMask();
for (const [id, key] of /** @type {const} */ ([
  ["save-pdf", false],
  ["save-key", true],
])) {
  button(id).onclick = () => download((signal) => sheets("pdf", { choices: choices(), key }, mask, signal));
}

/** Bring back the choices from before a reload, and keep them for the next. */
export async function recover() {
  const saved = kept("make");
  if (saved) fill(form, saved.choices);
  [page, drawnSeed] = [saved?.page ?? 0, saved?.drawnSeed ?? ""];
  if (saved?.mask) await Upload.recover(saved.mask).then(showMask, () => {});
  keep("make", () => ({ choices: read(form), page, drawnSeed, mask: mask?.receipt }));
}
