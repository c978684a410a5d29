/** A raster from the server: all of it coarsely, and the part in sight as finely as the screen shows. */

/** @import { Upload } from "./api.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Box, Options, Point } from "./types.js" */
/** @typedef {{image: ImageBitmap | HTMLCanvasElement, box: Box, shrink: number}} Patch */
import { holds, whole } from "./geometry.js";

const OVERVIEW_SIDE = 2048;

/** @param {CanvasRenderingContext2D} pen @param {Patch} patch @param {Camera} camera */
export function drawPatch(pen, { image, box: [left, top], shrink }, camera) {
  pen.imageSmoothingEnabled = camera.zoom * shrink < 2;
  pen.imageSmoothingQuality = "medium";
  pen.drawImage(image, left, top, image.width * shrink, image.height * shrink);
}

export class Layer {
  /** @type {Patch | undefined} */ #overview;
  /** @type {Patch | undefined} */ #detail;

  /** @param {Upload} upload @param {string} kind @param {Options} options @param {Point} size */
  constructor(upload, kind, options, size) {
    this.upload = upload;
    this.kind = kind;
    this.options = options;
    this.size = size;
  }

  /** @param {Box} box @param {number} shrink @param {AbortSignal} [signal] @returns {Promise<Patch>} */
  async #fetch(box, shrink, signal) {
    const response = await this.upload.call(
      "layer",
      { options: this.options, kind: this.kind, box, shrink },
      signal,
    );
    return { image: await createImageBitmap(await response.blob()), box, shrink };
  }

  /** @param {AbortSignal} [signal] */
  async load(signal) {
    this.#overview = await this.#fetch(
      whole(this.size),
      Math.ceil(Math.max(...this.size) / OVERVIEW_SIDE),
      signal,
    );
    return this;
  }

  /** Fetch the part in sight, unless it is here already. @param {Camera} camera */
  async sharpen({ box, shrink }) {
    const serves = (/** @type {Patch=} */ patch) =>
      patch &&
      patch.shrink <= shrink &&
      holds(patch.box, [box[0], box[1]]) &&
      holds(patch.box, [box[2], box[3]]);
    if (!serves(this.#overview) && !serves(this.#detail)) this.#detail = await this.#fetch(box, shrink);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Camera} camera */
  draw(pen, camera) {
    const [overview, detail] = [this.#overview, this.#detail];
    if (!overview) return;
    pen.save();
    if (detail && overview.shrink > camera.shrink) {
      drawPatch(pen, detail, camera);
      const [left, top, right, bottom] = detail.box; // A layer may be see-through, so the two must not overlap.
      pen.beginPath();
      pen.rect(0, 0, ...this.size);
      pen.rect(left, top, right - left + 1, bottom - top + 1);
      pen.clip("evenodd");
    }
    drawPatch(pen, overview, camera);
    pen.restore();
  }
}
