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
 * @property {number} [reach]
 * @property {string} [reading]
 * @property {string} [solver]
 */

/**
 * @typedef {object} Facts What `open` answers.
 * @property {Point} size
 * @property {number} frames
 * @property {string} format
 * @property {string} mode
 * @property {boolean} typed
 * @property {Row[]} options
 */

/** @typedef {{name: string, group: string, metavar: string, help: string, initial: unknown}} Row An option. */

/**
 * @typedef {object} Answer What `solve` answers.
 * @property {string} status
 * @property {string} [message]
 * @property {unknown} [error] What the request failed with, where the status is `failed`.
 * @property {string} [command]
 * @property {string} [text]
 * @property {Box} [bounds]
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
