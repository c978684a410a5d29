/** Which part of the picture the stage shows. */

/** @import { Box, Point } from "./types.js" */
import { clamp, spanned, whole, within } from "./geometry.js";

/** Screen pixels for one of the picture's. */
const CLOSEST = 64;
/** Screen pixels beside the fitted picture, and above and below it, where the controls float. */
const MARGIN = 20,
  CONTROLS = 56;

export class Camera {
  /** @type {Point} */ picture = [1, 1];
  /** @type {Point} */ screen = [1, 1];
  /** Where the picture's top left corner is on the screen. @type {Point} */
  corner = [0, 0];
  zoom = 1;
  /** Whether the user has left the view as `fit` made it. */
  fitted = true;

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.onMove = onMove;
  }

  get #fitting() {
    const [[width, height], [across, down]] = [this.picture, this.screen];
    return clamp(Math.min((across - 2 * MARGIN) / width, (down - 2 * CONTROLS) / height), 1e-4, CLOSEST);
  }

  fit() {
    this.look([(this.picture[0] - 1) / 2, (this.picture[1] - 1) / 2], this.#fitting);
    this.fitted = true;
  }

  /** Put a pixel in the middle. @param {Point} pixel @param {number} zoom */
  look([x, y], zoom) {
    this.zoom = Math.min(zoom, CLOSEST);
    this.corner = [this.screen[0] / 2 - (x + 0.5) * this.zoom, this.screen[1] / 2 - (y + 0.5) * this.zoom];
    this.pan(0, 0);
  }

  /** The picture can't be pushed out of sight. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const [x, y] = [dx, dy].map((change, axis) =>
      clamp(
        this.corner[axis] + change,
        CONTROLS - this.picture[axis] * this.zoom,
        this.screen[axis] - CONTROLS,
      ),
    );
    this.corner = [x, y];
    this.fitted = false;
    this.onMove();
  }

  /** @param {number} factor @param {Point} [about] The place on the screen that stays. */
  zoomBy(factor, about = [this.screen[0] / 2, this.screen[1] / 2]) {
    const change = clamp(this.zoom * factor, Math.min(this.#fitting / 2, 1), CLOSEST) / this.zoom;
    this.zoom *= change;
    this.pan((this.corner[0] - about[0]) * (change - 1), (this.corner[1] - about[1]) * (change - 1));
  }

  /** The middle of a pixel, on the screen. @param {Point} pixel @returns {Point} */
  place([x, y]) {
    return [this.corner[0] + (x + 0.5) * this.zoom, this.corner[1] + (y + 0.5) * this.zoom];
  }

  /** The pixel at a place on the screen, which may lie beyond the picture. @param {Point} place @returns {Point} */
  pixel([x, y]) {
    return [Math.floor((x - this.corner[0]) / this.zoom), Math.floor((y - this.corner[1]) / this.zoom)];
  }

  /** The pixels in sight. @returns {Box} */
  get box() {
    const all = whole(this.picture);
    return spanned(within(all, this.pixel([0, 0])), within(all, this.pixel(this.screen)));
  }

  /** How many of the picture's pixels each way the screen can't tell apart. */
  get shrink() {
    return Math.max(1, Math.round(1 / (this.zoom * devicePixelRatio) - 0.25));
  }
}
