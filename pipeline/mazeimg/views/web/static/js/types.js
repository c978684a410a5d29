/** The shapes of the API's JSON. docs/page.md describes it. */

/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number]} Box Left, top, right and bottom, all included. */
/** @typedef {"start" | "end"} Role */
/** @typedef {["block" | "clear", number[]]} Stroke */
/** @typedef {"move" | "block" | "clear" | "crop"} Tool */

/**
 * @typedef {object} Options
 * @property {number} [frame]
 * @property {Point | string} [start]
 * @property {Point | string} [end]
 * @property {Point[]} [via]
 * @property {Box} [crop]
 * @property {Stroke[]} [strokes]
 * @property {string} [solver]
 */

/**
 * @typedef {object} Facts What `open` answers.
 * @property {Point} size
 * @property {number} frames
 * @property {string} format
 * @property {string} mode
 * @property {boolean} typed
 */

/**
 * @typedef {object} Answer What `solve` answers.
 * @property {string} status
 * @property {string} [message]
 * @property {string} [command]
 * @property {Point} [start]
 * @property {Point} [end]
 * @property {Point | null} [misplaced]
 * @property {number} [steps]
 * @property {number} [cost]
 * @property {string} [reading]
 * @property {number} [corridor]
 * @property {number} [ring]
 * @property {{block: number, clear: number}} [brush]
 * @property {{points: number[], width: number, color: string}} [line]
 * @property {{at: Point, kind: string, spare: boolean}[]} [spots]
 * @property {string[][] | null} [symbols]
 * @property {{kind: string, message: string, at: Point | null}[]} [doubts]
 * @property {string[]} [notes]
 */

export {};
