/** Hidden data: what the scan finds along the route or after the picture's end, and a recipe to edit. */

/** @import { Session } from "./session.js" */
/** @import { Options } from "./types.js" */
/** @typedef {{type: string, bytes: number, confirmed: boolean, encoding: string | null, preview: string, recipe: {after_end: boolean}}} Finding */
import { coalesced } from "./api.js";
import { all, button, byId, counted, fill, fromBase64, make, read } from "./dom.js";
import { download, waiting } from "./feedback.js";
import { failure } from "./words.js";

/** Milliseconds without a change, after which the route is scanned unasked. */
const SETTLED = 400;
/** Findings that are shown as pictures. SVG is not among them, since it is a document. @type {Record<string, string>} */
const PICTURES = {
  png: "image/png",
  jpg: "image/jpeg",
  gif: "image/gif",
  bmp: "image/bmp",
  webp: "image/webp",
};
const MOST_PICTURES = 3;
const ROW = 8;

/** @param {Uint8Array} bytes */
function hexView(bytes) {
  const hex = (/** @type {number} */ value, digits = 2) => value.toString(16).padStart(digits, "0");
  return Array.from({ length: Math.ceil(bytes.length / ROW) }, (_, index) => {
    const row = [...bytes.subarray(index * ROW, (index + 1) * ROW)];
    const text = row.map((value) => (value >= 32 && value < 127 ? String.fromCharCode(value) : "·")).join("");
    return `${hex(index * ROW, 4)}  ${row
      .map((value) => hex(value))
      .join(" ")
      .padEnd(3 * ROW)} ${text}`;
  }).join("\n");
}

export class Hidden {
  /** @type {Session | undefined} */ #session;
  /** The options of the findings on show. @type {Options | undefined} */
  #scanned;
  #wide = false;
  /** Whether the recipe is the user's, which no scan may replace. */
  #own = false;
  #timer = 0;
  #form = byId("recipe", HTMLFormElement);
  /** The command that writes the bytes on show. */
  command = "";

  /** @param {() => void} onCommand */
  constructor(onCommand) {
    this.onCommand = onCommand;
    this.#form.oninput = () => {
      this.#own = true;
      this.#extract();
    };
    button("scan-wide").onclick = () => {
      [this.#wide, this.#scanned] = [true, undefined];
      this.#scan();
    };
    button("save-bytes").onclick = () => this.#save({ kind: "bytes", recipe: this.#recipe });
  }

  get open() {
    return !byId("part-hidden").hidden;
  }

  /** The session, if it has an answer to the options as they are. That needn't be a route. */
  get #ready() {
    return this.#session?.current && this.#session.answer?.status !== "failed" ? this.#session : undefined;
  }

  /** The recipe in the form. What follows the picture is plain bytes, of which it only picks a range. */
  get #recipe() {
    const recipe = read(this.#form);
    return recipe.after_end ? { after_end: true, skip: recipe.skip, length: recipe.length } : recipe;
  }

  /** Why something can't be read. @param {unknown} error */
  #why(error) {
    const needsRoute = this.#session?.answer?.status !== "solved" && !this.#recipe.after_end;
    return needsRoute
      ? "Data is read along the route, so solve the maze first."
      : failure(error, this.#form).text;
  }

  /** @param {Session} session */
  refresh(session) {
    if (session !== this.#session) {
      [this.#session, this.#wide, this.#own] = [session, false, false];
      this.#form.reset();
    }
    clearTimeout(this.#timer);
    byId("recipe-fields", HTMLFieldSetElement).disabled = !this.#ready;
    if (this.#scanned !== session.options) {
      this.#scanned = undefined;
      this.command = byId("hex").textContent = "";
      byId("byte-count").textContent = "Download";
      this.#list([], "Looking for hidden data…");
    }
    if (this.open) this.#scan().then(this.#extract);
    else this.#timer = setTimeout(this.#scan, SETTLED);
  }

  #scan = coalesced(async () => {
    const session = this.#ready;
    if (!session || this.#scanned === session.options) return;
    const [{ options }, wide] = [session, this.#wide];
    const ask = (/** @type {AbortSignal=} */ signal) => session.upload.ask("scan", { options, wide }, signal);
    try {
      const { findings, count } = await (this.open
        ? waiting("Looking for hidden data", ask)
        : ask(undefined));
      if (options !== this.#ready?.options) return;
      this.#scanned = options;
      const nothing =
        session.answer?.reading === "drawing"
          ? "Nothing found. Data survives only in a picture with exact pixels, and this is a drawing or a photo."
          : "Nothing found along the route. If you know the recipe, enter it below.";
      this.#list(
        findings,
        count ? `${counted(count, "finding")}${count > 1 ? ", best first" : ""}.` : nothing,
      );
      button("scan-wide").hidden = wide;
      if (count && !this.#own) fill(this.#form, findings[0].recipe);
    } catch (error) {
      if (options === this.#ready?.options) this.#list([], this.#why(error));
    }
  });

  /** @param {Finding[]} findings @param {string} state */
  #list(findings, state) {
    byId("scan-state").textContent = state;
    button("scan-wide").hidden = true;
    Object.assign(byId("found"), { hidden: !findings.length, textContent: findings.length });
    byId("findings").replaceChildren(...findings.map((finding, index) => this.#item(finding, index + 1)));
  }

  /** @param {Finding} finding @param {number} rank */
  #item({ type, bytes, confirmed, encoding, preview, recipe }, rank) {
    const which = { kind: "finding", rank, wide: this.#wide };
    const where = recipe.after_end ? "after the picture's end" : "along the route";
    const facts = [
      `${counted(bytes, "byte")} ${where}`,
      encoding && `in ${encoding}`,
      confirmed && "checked to its end",
    ];
    const edit = () => {
      this.#own = true;
      fill(this.#form, recipe);
      this.#extract();
      this.#form.scrollIntoView({ block: "nearest" });
    };
    const picture = make("img", { alt: "The hidden picture", hidden: true });
    picture.onload = picture.onerror = (event) => {
      picture.hidden = /** @type {Event} */ (event).type !== "load";
      URL.revokeObjectURL(picture.src);
    };
    if (type in PICTURES && rank <= MOST_PICTURES) {
      this.#ready?.upload
        .call("download", { options: this.#scanned, ...which })
        .then(
          async (response) =>
            (picture.src = URL.createObjectURL(new Blob([await response.blob()], { type: PICTURES[type] }))),
        )
        .catch(() => {}); // Its preview in words stays.
    }
    return make(
      "li",
      {},
      make(
        "div",
        { className: "row" },
        make("strong", {}, type),
        make("span", { className: "faint" }, facts.filter(Boolean).join(", ")),
      ),
      make("code", { hidden: !preview }, preview),
      picture,
      make(
        "div",
        { className: "row" },
        make("button", { className: "link", onclick: () => this.#save(which) }, "Download"),
        make("button", { className: "link", onclick: edit }, "Edit its recipe"),
      ),
    );
  }

  #extract = coalesced(async () => {
    const session = this.#ready;
    if (!session) return;
    const [hex, { options }, recipe] = [byId("hex"), session, this.#recipe];
    for (const field of /** @type {HTMLInputElement[]} */ (all("[name]", this.#form)))
      field.disabled = Boolean(recipe.after_end) && !(field.name in recipe);
    const { bytes, head, command, message } = await waiting("Reading the bytes", (signal) =>
      session.upload.ask("extract", { options, recipe }, signal),
    ).catch((error) => ({ message: this.#why(error) }));
    if (options !== this.#ready?.options) return;
    hex.classList.toggle("failed", Boolean(message));
    hex.textContent = message ?? (hexView(fromBase64(head)) || "This recipe gives no whole byte.");
    button("save-bytes").disabled = !bytes;
    byId("byte-count").textContent = bytes ? `Download ${counted(bytes, "byte")}` : "Download";
    this.command = command ?? "";
    this.onCommand();
  });

  /** @param {object} what */
  #save(what) {
    const session = this.#session;
    if (session)
      download((signal) => session.upload.call("download", { options: session.options, ...what }, signal));
  }
}
