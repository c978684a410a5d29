/** Playing the search. The server says when each pixel is first visited, and this only colours them in. */

/** @import { Camera } from "./camera.js" */
/** @import { Patch } from "./layer.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Options, Point } from "./types.js" */
/** @typedef {Patch & {options: Options, moments: Uint16Array, heads: Point[], steps: number, pixels: ImageData}} Search */
import { byId, fromBase64, make } from "./dom.js";
import { complain, waiting } from "./feedback.js";
import { clamp } from "./geometry.js";
import { drawPatch } from "./layer.js";
import { circle } from "./painting.js";

/** Milliseconds for a step, and the least and the most for a whole search. */
const STEP_TIME = 30,
  SHORTEST = 2000,
  LONGEST = 8000;
/** The share of the search that is coloured as just visited. */
const RECENT_SHARE = 1 / 60;
/** Every pixel is coloured anew for each frame, so there can't be too many. */
const LONGEST_SIDE = 1400;
const [VISITED, RECENT] = new Uint32Array(Uint8Array.of(56, 160, 248, 150, 255, 179, 0, 235).buffer);

export class Player {
  /** @type {Search | undefined} */ #search;
  #slider = byId("moment", HTMLInputElement);
  #solver = byId("solver", HTMLSelectElement);
  /** From 0 to 1. */
  #moment = 0;
  #frame = 0;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    byId("play").onclick = () => {
      this.#moment = 0;
      this.#play();
    };
    byId("pause").onclick = () => (this.#frame ? this.#pause() : this.#play());
    byId("stop-playing").onclick = () => {
      this.#close();
      stage.element.focus();
    };
    this.#slider.oninput = () => {
      this.#pause();
      this.#seek(this.#slider.valueAsNumber);
    };
    this.#solver.onchange = () => {
      if (!this.#search) return;
      this.#close();
      this.#play();
    };
  }

  /** Whether a search is on show and has not arrived yet. */
  get searching() {
    return Boolean(this.#search) && this.#moment < 1;
  }

  refresh() {
    const { session } = this.stage;
    if (this.#search && this.#search.options !== session?.options) this.#close();
    byId("play", HTMLButtonElement).disabled = !session?.answer?.start;
  }

  /** @param {AbortSignal} [signal] */
  async #load(signal) {
    const { session, camera } = this.stage;
    if (!session) return;
    const [{ options }, { box }] = [session, camera];
    const shrink = Math.ceil((Math.max(box[2] - box[0], box[3] - box[1]) + 1) / LONGEST_SIDE);
    const {
      steps,
      heads,
      moments,
      size: [width, height],
    } = await session.upload.ask("search", { options, box, shrink, solver: this.#solver.value }, signal);
    if (options !== this.stage.session?.options) return;
    const [image, pixels] = [make("canvas", { width, height }), new ImageData(width, height)];
    this.#search = {
      options,
      box,
      shrink,
      steps,
      heads,
      image,
      pixels,
      moments: new Uint16Array(fromBase64(moments).buffer),
    };
    this.#seek(this.#moment);
  }

  /** Follow the view. @param {Camera} camera */
  async sharpen({ box }) {
    if (this.#search && String(this.#search.box) !== String(box)) await this.#load();
  }

  async #play() {
    if (!this.searching) this.#moment = 0;
    if (!this.#search) await waiting("Running the search", (signal) => this.#load(signal)).catch(complain);
    if (!this.#search) return;
    this.stage.element.scrollIntoView({ block: "nearest", behavior: "smooth" });
    const duration = clamp(this.#search.steps * STEP_TIME, SHORTEST, LONGEST);
    const began = performance.now() - this.#moment * duration;
    const advance = () => {
      this.#seek(Math.min(1, (performance.now() - began) / duration));
      if (this.searching) this.#frame = requestAnimationFrame(advance);
      else this.#pause();
    };
    cancelAnimationFrame(this.#frame);
    this.#label("Pause");
    advance();
  }

  #pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#label("Play");
  }

  /** @param {string} text */
  #label(text) {
    byId("pause").ariaLabel = text;
    byId("pause-icon").setAttribute("href", `#i-${text.toLowerCase()}`);
  }

  #close() {
    this.#pause();
    this.#search = undefined;
    byId("playing").hidden = true;
    this.stage.repaint();
  }

  /** @param {number} moment */
  #seek(moment) {
    if (!this.#search) return;
    const { moments, heads, steps, pixels, image } = this.#search;
    this.#moment = this.#slider.valueAsNumber = moment;
    byId("playing").hidden = false;
    byId("played").textContent =
      `${Math.round(moment * steps).toLocaleString("en")} of ${steps.toLocaleString("en")}`;
    const now = Math.round(moment * heads.length);
    const old = moment < 1 ? now - Math.ceil(heads.length * RECENT_SHARE) : now;
    const colours = new Uint32Array(heads.length + 1)
      .fill(RECENT, 1, now + 1)
      .fill(VISITED, 1, Math.max(old, 0) + 1);
    const target = new Uint32Array(pixels.data.buffer);
    for (let index = 0; index < target.length; index++) target[index] = colours[moments[index]];
    /** @type {HTMLCanvasElement} */ (image).getContext("2d")?.putImageData(pixels, 0, 0);
    this.stage.repaint();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Camera} camera */
  draw(pen, camera) {
    if (!this.#search) return;
    drawPatch(pen, this.#search, camera);
    const head = this.#search.heads[Math.round(this.#moment * this.#search.heads.length) - 1];
    if (!head || !this.searching || !["dfs", "wall-follower"].includes(this.#solver.value)) return;
    pen.fillStyle = "#c2410c"; // These two walk, so there is one place where they are.
    pen.fill(circle(head, Math.max(0.3 * (this.stage.session?.answer?.corridor ?? 1), 4 / camera.zoom)));
  }
}
