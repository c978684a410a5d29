/** The Route tab: the route's length, ends, text and moves, and the files to take away. */

/** @import { Session } from "./session.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Answer, Options } from "./types.js" */
import { coalesced, Failure } from "./api.js";
import { all, button, byId, counted, fill } from "./dom.js";
import { complain, download, settled, waiting } from "./feedback.js";
import { failure } from "./words.js";

const ROLES = /** @type {const} */ (["start", "end"]);
/** Pixels. A solved picture that is narrower is printed without blur. */
const COARSE = 700;

/** @param {Answer} answer @param {boolean} typed */
function length({ status, steps = 0, cost = steps, reading, doubts = [] }, typed) {
  if (status !== "solved") return "";
  const count = typed || reading === "cells" ? counted(steps, "step") : counted(steps + 1, "pixel");
  const price = cost === steps ? "" : `, at a cost of ${cost.toLocaleString("en")}`;
  return `${count}${price}.${doubts.some(({ kind }) => kind === "tie") ? " Another route is just as short." : ""}`;
}

export class Route {
  #ends = byId("ends", HTMLFormElement);
  #style = byId("moves-style", HTMLSelectElement);
  /** The options that the form shows. An answer that comes while the user types must not undo that.
   * @type {Options | undefined} */
  #filled;
  /** The answer whose moves are on show. @type {Answer | undefined} */
  #walked;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.#ends.onchange = ({ target }) => {
      const { name, value } = /** @type {HTMLInputElement} */ (target);
      const point = value.match(/^\s*(\d+)\s*[,\s]\s*(\d+)\s*$/)?.slice(1);
      const { session } = stage;
      session?.change(
        point ? { ...session.pinned, [name]: point.map(Number) } : { [name]: value.trim() || undefined },
      );
    };
    button("swap").onclick = () => stage.session?.swap();
    this.#style.onchange = () => {
      this.#walked = undefined;
      this.#moves();
    };
    for (const each of all("[data-kind]"))
      each.onclick = () => download((signal) => this.#file(each.dataset.kind, signal));
    button("print").onclick = () => this.#print().catch(complain);
    onafterprint = () => byId("printed").removeAttribute("src");
  }

  /** @param {Session} session */
  refresh(session) {
    const { options, answer = { status: "" }, facts } = session;
    const isSolved = answer.status === "solved";
    if (options !== this.#filled) fill(this.#ends, (this.#filled = options));
    for (const role of ROLES) this.#ends[role].placeholder = String(answer[role] ?? "x,y or top");
    button("swap").disabled = !ROLES.every((role) => session.end(role));
    byId("length").textContent = length(answer, facts.typed);
    byId("downloads", HTMLFieldSetElement).disabled = byId("walked").hidden = !isSolved;
    byId("spelled").hidden = !answer.text;
    byId("route-text").textContent = answer.text ?? "";
    const remarks = [
      answer.message,
      ...(answer.doubts ?? []).map(({ message }) => message),
      ...(answer.notes ?? []),
    ];
    byId("remarks").hidden = !(byId("notes").textContent = remarks.filter(Boolean).join("\n"));
    if (answer !== this.#walked) byId("moves").textContent = "";
    if (!byId("part-route").hidden) this.#moves();
  }

  #moves = coalesced(async () => {
    const { session } = this.stage;
    if (!session?.current || session.answer?.status !== "solved" || session.answer === this.#walked) return;
    const { options, answer } = session;
    const { moves = "", error } = await waiting("Counting the moves", (signal) =>
      session.upload.ask("moves", { options, style: this.#style.value }, signal),
    ).catch((error) => ({ error }));
    if (answer !== this.stage.session?.answer) return;
    this.#walked = answer;
    const hasNone = error instanceof Failure && error.kind === "refused";
    const why = hasNone
      ? "This maze has no rows and columns of cells, so it has no moves."
      : failure(error).text;
    Object.assign(byId("no-moves"), { hidden: !error, textContent: why });
    Object.assign(byId("moves"), { hidden: Boolean(error), textContent: moves });
    button("copy-moves").disabled = button("save-moves").disabled = Boolean(error);
  });

  /** @param {string | undefined} kind @param {AbortSignal} signal */
  #file(kind, signal) {
    const { session } = this.stage;
    if (!session) throw new Failure("stopped");
    return session.upload.call(
      "download",
      {
        options: session.options,
        kind,
        style: this.#style.value,
        ending: byId("ending", HTMLSelectElement).value,
      },
      signal,
    );
  }

  async #print() {
    await settled();
    const picture = byId("printed", HTMLImageElement);
    const response = await waiting("Preparing the page", (signal) => this.#file("png", signal));
    const address = (picture.src = URL.createObjectURL(
      new Blob([await response.blob()], { type: "image/png" }),
    ));
    await picture.decode();
    URL.revokeObjectURL(address);
    picture.classList.toggle("crisp", picture.naturalWidth < COARSE);
    print();
  }
}
