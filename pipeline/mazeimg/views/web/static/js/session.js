/** One open picture: the user's changes with their history, and the server's answer to the latest. */

/** @import { Answer, Box, Facts, Options, Point, Role, Stroke } from "./types.js" */
/** @typedef {Record<number, {steps: Options[], at: number}>} Histories Each page has its own. */
/** @typedef {{receipt: import("./api.js").Receipt, onDisk: boolean, frame: number, histories: Histories}} Saved */
import { coalesced, Upload } from "./api.js";
import { complain, waiting } from "./feedback.js";
import { crosses, holds, whole } from "./geometry.js";
import { Layer } from "./layer.js";

/** Milliseconds. Where a solve is quicker than this, the route follows an end while it is dragged. */
const LIVE = 120;

/** The options that say how the file is made a picture, as text to compare. @param {Options} options */
const loading = ({ floors, width, packed }) => String([floors, width, packed]);

export class Session {
  /** @type {Facts} */ facts = { size: [1, 1], frames: 1, format: "", mode: "", typed: false, options: [] };
  /** @type {Layer | undefined} */ picture;
  /** @type {Answer | undefined} */ answer;
  /** The options that `answer` belongs to. @type {Options} */
  answered = {};
  frame = 0;
  /** Whether the user has asked to point at both ends anew. */
  repointing = false;
  onChange = () => {};
  /** @type {Histories} */ #histories = {};
  #lastSolve = Infinity;
  /** The edits that wait for the server, in turn. @type {Promise<unknown>} */
  #edits = Promise.resolve();

  /** @param {Upload} upload @param {boolean} onDisk Whether a command could read the file. */
  constructor(upload, onDisk) {
    this.upload = upload;
    this.onDisk = onDisk;
  }

  /** What outlives a reload. @returns {Saved} */
  get saved() {
    return {
      receipt: this.upload.receipt,
      onDisk: this.onDisk,
      frame: this.frame,
      histories: this.#histories,
    };
  }

  /** @param {Saved} saved */
  static async recover({ receipt, onDisk, frame, histories }) {
    const session = new Session(await Upload.recover(receipt), onDisk);
    [session.frame, session.#histories] = [frame, histories];
    return session;
  }

  get #history() {
    return (this.#histories[this.frame] ??= { steps: [{ frame: this.frame }], at: 0 });
  }

  get options() {
    return this.#history.steps[this.#history.at];
  }

  /** Whether the answer is to the options as they are now. */
  get current() {
    return this.answered === this.options;
  }

  get edited() {
    return JSON.stringify(this.options) !== JSON.stringify({ frame: this.frame });
  }

  get quick() {
    return this.#lastSolve < LIVE;
  }

  /** The part of the picture that is read. @returns {Box} */
  get region() {
    return this.options.crop ?? whole(this.facts.size);
  }

  /** Show a page. Throws where it can't be read. @param {number} frame */
  open(frame) {
    return waiting("Opening the picture", async (signal) => {
      const facts = await this.upload.ask("open", { frame }, signal);
      const picture = await new Layer(this.upload, "picture", { frame }, facts.size).load(signal);
      Object.assign(this, { facts, picture, frame, answer: undefined, answered: {}, repointing: false });
    });
  }

  solve = coalesced(() =>
    waiting(this.answer ? "Finding the route" : "Reading the maze", async (signal) => {
      const [options, since] = [this.options, performance.now()];
      let { answer, picture, facts } = this;
      try {
        answer = await this.upload.ask("solve", { options }, signal);
        const isOther = loading(options) !== loading(picture?.options ?? {});
        if (isOther) facts = await this.upload.ask("open", { options }, signal);
        if (isOther || facts.typed)
          picture = await new Layer(this.upload, "picture", options, facts.size).load(signal);
      } catch (error) {
        [answer, facts] = [{ status: "failed", error }, this.facts];
      }
      if (options.frame !== this.frame) return;
      this.#lastSolve = performance.now() - since;
      Object.assign(this, { answer, picture, facts, answered: options });
      this.onChange();
    }),
  );

  /** @param {Options} changes */
  change(changes) {
    const options = { ...this.options, ...changes };
    const placed = { start: undefined, end: undefined, via: undefined, crop: undefined, strokes: undefined };
    // Places mean nothing in another picture.
    return this.#record(loading(options) === loading(this.options) ? options : { ...options, ...placed });
  }

  /** Make a change that the server has to work out. Each sees the options as those before it left them.
   * @param {() => Promise<Options>} changes */
  edit(changes) {
    const apply = async (/** @type {Promise<unknown>} */ earlier) => {
      await earlier;
      const { options } = this;
      const made = await changes();
      if (options === this.options) this.change(made);
      else if (options.frame === this.frame) await apply(earlier);
    };
    return (this.#edits = waiting("Finding the route", () => apply(this.#edits)).catch(complain));
  }

  reset() {
    return this.#record({ frame: this.frame });
  }

  /** @param {Options} options */
  async #record(options) {
    this.repointing = false;
    if (JSON.stringify(options) === JSON.stringify(this.options)) return this.onChange();
    this.#history.steps.splice(this.#history.at + 1, Infinity, options);
    await this.step(1);
  }

  /** @param {number} by -1 to undo, and 1 to redo. */
  canStep(by) {
    return this.#history.at + by in this.#history.steps;
  }

  /** @param {number} by */
  async step(by) {
    if (!this.canStep(by)) return;
    this.#history.at += by;
    this.onChange();
    await this.solve();
  }

  /** Where an end is: as the user placed it, or else as it was found. @param {Role} role */
  end(role) {
    const given = this.options[role];
    if (Array.isArray(given) && !this.current) return given;
    return this.answer?.pins?.[role === "start" ? 0 : 1] ?? (Array.isArray(given) ? given : undefined);
  }

  /** The end that the user is to point at next, if any. It doesn't wait for an answer, as a hand doesn't.
   * @returns {Role | undefined} */
  get missing() {
    const { start, end } = this.options;
    if (this.repointing) return "start";
    if (Array.isArray(start) && !end) return "end";
    if (this.answer?.status !== "needs_ends" || (Array.isArray(start) && Array.isArray(end)))
      return undefined;
    return !start || (!Array.isArray(start) && this.answer.message?.startsWith("--start")) ? "start" : "end";
  }

  /** The changes that put an end, or a stop on the way, at the very point that the user chose. The reading on
   * show may be wrong, so it has no say: the server moves a point within `reach` only if no reading takes it.
   * @param {Role | "via"} role @param {Point} at @param {number} reach @returns {Options} */
  placing(role, at, reach) {
    reach = Math.max(Math.round(10 * reach) / 10, this.options.reach ?? 0);
    if (role === "via") return { via: [...(this.options.via ?? []), at], reach };
    if (this.repointing && role === "start") return { start: at, end: undefined, via: undefined, reach };
    return { ...(this.missing === role ? {} : this.pinned), [role]: at, reach };
  }

  /** Both ends as given, so that one stays where it was found when the other moves. @returns {Options} */
  get pinned() {
    const { start = this.end("start"), end = this.end("end") } = this.options;
    return { start, end };
  }

  swap() {
    this.change({ start: this.end("end"), end: this.end("start") });
  }

  /** All the strokes, once a brush has followed a trail. Without a `width`, the server snaps it to the walls.
   * @param {Stroke[0]} kind @param {Point[]} trail @param {number} reach @param {number} [width]
   * @returns {Promise<Stroke[]>} */
  async brushed(kind, trail, reach, width) {
    const { options } = this;
    if (!width) return (await this.upload.ask("brush", { options, kind, trail, reach })).strokes;
    /** @type {Stroke[]} */
    const legs = trail.slice(1).map((corner, index) => [kind, [...trail[index], ...corner, width]]);
    return [...(options.strokes ?? []), ...legs];
  }

  /** Keep a region. Ends and strokes beyond it go. @param {Box} crop */
  crop(crop) {
    const { start, end, via, strokes } = this.options;
    const kept = (/** @type {Point | string=} */ at) =>
      Array.isArray(at) && !holds(crop, at) ? undefined : at;
    this.change({
      crop,
      read_as: undefined,
      start: kept(start),
      end: kept(end),
      via: via?.filter(kept),
      strokes: strokes?.filter((stroke) => touches(crop, stroke)),
    });
  }
}

/** @param {Box} box @param {Stroke} stroke */
const touches = (box, [, [x0, y0, x1, y1]]) => crosses(box, [x0, y0], [x1, y1]);
