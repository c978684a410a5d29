/** The Make tab: worksheets, with a live preview. */

import { coalesced, messageOf, sheets, Upload } from "./api.js";
import { button, byId, make, read, sentence } from "./dom.js";
import { download, waiting } from "./feedback.js";

/** Milliseconds without a key, after which the preview follows. */
const SETTLED = 150;

const form = byId("choices", HTMLFormElement);
const sheet = byId("sheet", HTMLImageElement);
/** @type {Upload | undefined} */
let mask;
let page = 0;
let timer = 0;

/** @param {string} id @param {string[]} messages */
const list = (id, messages) =>
  byId(id).replaceChildren(...messages.map((text) => make("li", {}, sentence(text))));

const preview = coalesced(() =>
  waiting("Making the mazes", async (signal) => {
    let failure = "";
    try {
      const seed = form.seed.value;
      const made = await (await sheets("preview", { choices: read(form), page }, mask, signal)).json();
      if (form.seed.value === seed) form.seed.value = made.seed; // So that the download is what was shown.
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
      failure = sentence(messageOf(error));
      byId("make-command").textContent = "";
      list("make-warnings", []);
      list("make-notes", []);
    }
    Object.assign(byId("make-error"), { hidden: !failure }).children[1].textContent = failure;
    sheet.classList.toggle("stale", Boolean(failure));
    button("save-pdf").disabled = button("save-key").disabled = Boolean(failure);
  }),
);

/** The tab has been chosen. */
export function show() {
  if (sheet.hidden) preview();
}

/** Fill the outline of a picture, or with no file the plain shape. @param {File} [file] */
export function setMask(file) {
  mask?.close();
  mask = file && new Upload(file);
  if (file) form.mask_text.value = "";
  if (file) byId("mask-name").closest("details")?.setAttribute("open", "");
  byId("mask-name").textContent = file?.name ?? "";
  byId("drop-mask").hidden = !file;
  preview();
}

/** @param {number} by */
function turnPage(by) {
  page = Math.max(0, page + by);
  preview();
}

form.oninput = ({ target }) => {
  if (target === form.mask_text && mask) setMask();
  clearTimeout(timer);
  timer = setTimeout(preview, SETTLED);
};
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
  button(id).onclick = async () => {
    if (!form.seed.value) await preview();
    await download((signal) => sheets("pdf", { choices: read(form), key }, mask, signal));
  };
}
addEventListener("pagehide", () => mask?.release());
