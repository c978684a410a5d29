/** One open picture: the user's changes with their history, and the server's answer to the latest. */

/** @import { Answer, Box, Facts, Options, Point, Role, Stroke } from "./types.js" */
import { coalesced, messageOf, Upload } from "./api.js";
import { waiting } from "./feedback.js";
import { crosses, holds, whole } from "./geometry.js";
import { Layer } from "./layer.js";

/** Milliseconds. Where a solve is quicker than this, the route follows an end while it is dragged. */
const LIVE = 120;

export class Session {
  /** @type {Facts} */ facts = { size: [1, 1], frames: 1, format: "", mode: "", typed: false };
  /** @type {Layer | undefined} */ picture;
  /** @type {Answer | undefined} */ answer;
  /** The options that `answer` belongs to. @type {Options} */
  answered = {};
  frame = 0;
  /** Each page has a history of its own. @type {Map<number, {steps: Options[], at: number}>} */
  #histories = new Map();
  #lastSolve = Infinity;

  /** @param {File} file @param {boolean} onDisk Whether a command could read it. @param {() => void} onChange */
  constructor(file, onDisk, onChange) {
    this.upload = new Upload(file);
    this.onDisk = onDisk;
    this.onChange = onChange;
  }

  get #history() {
    const history = this.#histories.get(this.frame) ?? { steps: [{ frame: this.frame }], at: 0 };
    this.#histories.set(this.frame, history);
    return history;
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
      Object.assign(this, { facts, picture, frame, answer: undefined, answered: {} });
    });
  }

  solve = coalesced(() =>
    waiting(this.answer ? "Finding the route" : "Reading the maze", async (signal) => {
      const [options, since] = [this.options, performance.now()];
      let [answer, picture] = [this.answer, this.picture];
      try {
        answer = await this.upload.ask("solve", { options }, signal);
        if (this.facts.typed)
          picture = await new Layer(this.upload, "picture", options, this.facts.size).load(signal);
      } catch (error) {
        answer = { status: "failed", message: messageOf(error) };
      }
      if (options.frame !== this.frame) return;
      this.#lastSolve = performance.now() - since;
      Object.assign(this, { answer, picture, answered: options });
      this.onChange();
    }),
  );

  /** @param {Options} changes */
  change(changes) {
    return this.#record({ ...this.options, ...changes });
  }

  reset() {
    return this.#record({ frame: this.frame });
  }

  /** @param {Options} options */
  async #record(options) {
    if (JSON.stringify(options) === JSON.stringify(this.options)) return;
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
    return this.answer?.[role] ?? (Array.isArray(given) ? given : undefined);
  }

  /** The end that the user is to point at next, if any. @returns {Role | undefined} */
  get missing() {
    if (this.answer?.status !== "needs_ends") return undefined;
    const { start } = this.options;
    return !start || (typeof start === "string" && this.answer.message?.startsWith("--start"))
      ? "start"
      : "end";
  }

  /** The changes that put an end, or a stop on the way, on the floor near a point. The other end stays.
   * @param {Role | "via"} role @param {Point} point @param {number} reach @returns {Promise<Options>} */
  async placing(role, point, reach) {
    const { at } = await this.upload.ask("snap", { options: this.answered, at: point, reach });
    return role === "via" ? { via: [...(this.options.via ?? []), at] } : { ...this.pinned, [role]: at };
  }

  /** Both ends as given, so that one stays where it was found when the other moves. @returns {Options} */
  get pinned() {
    const { start = this.end("start"), end = this.end("end") } = this.options;
    return { start, end };
  }

  /** @param {Stroke[]} strokes */
  draw(strokes) {
    const inside = strokes.filter((stroke) => touches(this.region, stroke));
    if (inside.length) this.change({ strokes: [...(this.options.strokes ?? []), ...inside] });
  }

  /** Keep a region. Ends and strokes beyond it go. @param {Box} crop */
  crop(crop) {
    const { start, end, via, strokes } = this.options;
    const kept = (/** @type {Point | string=} */ at) =>
      Array.isArray(at) && !holds(crop, at) ? undefined : at;
    this.change({
      crop,
      start: kept(start),
      end: kept(end),
      via: via?.filter(kept),
      strokes: strokes?.filter((stroke) => touches(crop, stroke)),
    });
  }
}

/** @param {Box} box @param {Stroke} stroke */
const touches = (box, [, [x0, y0, x1, y1]]) => crosses(box, [x0, y0], [x1, y1]);
