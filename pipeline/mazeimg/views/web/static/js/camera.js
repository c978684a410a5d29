/** Which part of the picture the stage shows. */

/** @import { Box, Point } from "./types.js" */
import { clamp, spanned, whole, within } from "./geometry.js";

/** Screen pixels for one of the picture's. */
const CLOSEST = 64;
/** Screen pixels: round what is fitted, more below it for the controls, and what always stays in sight. */
const MARGIN = 18,
  CONTROLS = 34,
  IN_SIGHT = 56;

export class Camera {
  /** @type {Point} */ picture = [1, 1];
  /** @type {Point} */ screen = [1, 1];
  /** Where the picture's top left corner is on the screen. @type {Point} */
  corner = [0, 0];
  zoom = 1;
  /** Whether the user has left the view as `fit` made it. */
  fitted = true;
  /** What `fit` shows. @type {Box} */
  subject = [0, 0, 0, 0];

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.onMove = onMove;
  }

  /** The zoom at which a box just fits. @param {Box} box */
  #fitting([left, top, right, bottom]) {
    const [across, down] = this.screen.map((side) => side - 2 * MARGIN);
    return clamp(
      Math.min(across / (right - left + 1), (down - CONTROLS) / (bottom - top + 1)),
      1e-4,
      CLOSEST,
    );
  }

  /** @param {Box} [box] */
  fit(box = this.subject) {
    this.look([(box[0] + box[2]) / 2, (box[1] + box[3]) / 2], this.#fitting(box));
    this.pan(0, -CONTROLS / 2);
    [this.subject, this.fitted] = [box, true];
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
        IN_SIGHT - this.picture[axis] * this.zoom,
        this.screen[axis] - IN_SIGHT,
      ),
    );
    this.corner = [x, y];
    this.fitted = false;
    this.onMove();
  }

  /** @param {number} factor @param {Point} [about] The place on the screen that stays. */
  zoomBy(factor, about = [this.screen[0] / 2, this.screen[1] / 2]) {
    const change =
      clamp(this.zoom * factor, Math.min(this.#fitting(whole(this.picture)) / 2, 1), CLOSEST) / this.zoom;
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
