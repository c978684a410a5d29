/** The shapes of the API's JSON. docs/page.md describes it. */

/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number, number]} Box Left, top, right and bottom, all included. */
/** @typedef {"start" | "end"} Role */
/** @typedef {["block" | "clear", number[]]} Stroke */
/** @typedef {"move" | "block" | "clear" | "crop"} Tool */

/**
 * @typedef {object} Options
 * @property {number} [frame]
 * @property {string} [floors]
 * @property {string} [width]
 * @property {string} [packed]
 * @property {Point | string} [start]
 * @property {Point | string} [end]
 * @property {Point[]} [via]
 * @property {Box} [crop]
 * @property {Stroke[]} [strokes]
 * @property {number} [reach]
 * @property {string} [read_as]
 * @property {string} [passable]
 * @property {string} [walls]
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
 * @typedef {object} Line
 * @property {number[]} points X and Y in turn.
 * @property {number[]} gaps The points that the route jumps to.
 * @property {{points: Point[], color: string, linked: boolean}[]} events Jumps, keys taken and walls broken.
 * @property {number} width
 * @property {string} color
 */

/**
 * @typedef {object} Answer What `solve` answers.
 * @property {string} status
 * @property {string} [message]
 * @property {unknown} [error] What the request failed with, where the status is `failed`.
 * @property {string} [command]
 * @property {string} [text]
 * @property {Box} [bounds]
 * @property {{symbol: string, role: string, picture: string}[]} [legend]
 * @property {Point} [start]
 * @property {Point} [end]
 * @property {Point | null} [misplaced]
 * @property {number} [steps]
 * @property {number} [cost]
 * @property {string} [reading]
 * @property {number} [corridor]
 * @property {number} [ring]
 * @property {{block: number, clear: number}} [brush]
 * @property {Line} [line]
 * @property {[Point, Point]} [pins] The ends as pixels, also where `start` and `end` name a floor.
 * @property {Record<string, string | true>} [suggested] The rules that the maze looks to have.
 * @property {{at: Point, kind: string, spare: boolean}[]} [spots]
 * @property {string[][] | null} [symbols]
 * @property {{kind: string, message: string, at: Point | null}[]} [doubts]
 * @property {string[]} [notes]
 */

export {};
