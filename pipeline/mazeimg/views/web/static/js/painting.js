/** What is drawn over the picture. The pen is scaled to the picture's pixels. */

/** @import { Camera } from "./camera.js" */
/** @import { Answer, Box, Line, Point, Stroke } from "./types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const STROKE_COLOURS = { block: "#312e81", clear: "#22d3eea0" };
const RING_COLOUR = "#f59e0b";
const ACCENT = "#4f46e5";
/** From this zoom on there is room for a typed grid's symbols. */
const LEGIBLE = 13;
/** A long route is drawn in pieces of so many points, of which only those in sight cost time. */
const PIECE = 256;

/** @type {WeakMap<number[], {path: Path2D, box: Box}[]>} */
const piecesOf = new WeakMap();

/** @param {number[]} points X and Y in turn, of a stretch without a jump. */
function pieces(points) {
  const made = [];
  for (let first = 0; first < points.length; first += 2 * PIECE) {
    const part = points.slice(first, first + 2 * PIECE + 2);
    const [xs, ys] = [0, 1].map((axis) => part.filter((_, index) => index % 2 === axis));
    const path = new Path2D();
    xs.forEach((x, index) => path.lineTo(x + 0.5, ys[index] + 0.5));
    made.push({
      path,
      box: /** @type {Box} */ ([Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)]),
    });
  }
  return made;
}

/** @param {Pen} pen @param {Camera} camera @param {Line} line */
export function route(pen, camera, { points, gaps, events, width, color }) {
  if (!piecesOf.has(points)) {
    const stretches = [0, ...gaps].map((first, index) =>
      points.slice(2 * first, 2 * (gaps[index] ?? Infinity)),
    );
    piecesOf.set(points, stretches.flatMap(pieces));
  }
  const [left, top, right, bottom] = camera.box;
  pen.strokeStyle = color;
  pen.lineWidth = Math.max(width, 2 / camera.zoom);
  for (const { path, box } of piecesOf.get(points) ?? []) {
    if (
      box[0] <= right + width &&
      box[2] >= left - width &&
      box[1] <= bottom + width &&
      box[3] >= top - width
    ) {
      pen.stroke(path);
    }
  }
  for (const each of events) event(pen, each, Math.max(0.6 * width, 4 / camera.zoom));
}

/** @param {Pen} pen @param {Line["events"][0]} event @param {number} radius */
function event(pen, { points, color, linked }, radius) {
  pen.save();
  Object.assign(pen, { fillStyle: color, strokeStyle: color, lineWidth: radius / 3 }).setLineDash([radius]);
  pen.beginPath();
  for (const [x, y] of points) {
    pen.fill(circle([x, y], radius));
    pen.lineTo(x + 0.5, y + 0.5);
  }
  if (linked) pen.stroke();
  pen.restore();
}

/** @param {Pen} pen @param {Camera} camera @param {Stroke[]} lines @param {Answer["brush"]} brush */
export function strokes(pen, camera, lines, brush) {
  for (const [kind, [x0, y0, x1, y1, width = brush?.[kind] ?? 1]] of lines) {
    pen.strokeStyle = STROKE_COLOURS[kind];
    pen.lineWidth = Math.max(width, 2 / camera.zoom);
    pen.lineCap = width > 1 ? "round" : "square";
    pen.beginPath();
    pen.moveTo(x0 + 0.5, y0 + 0.5);
    pen.lineTo(x1 + 0.501, y1 + 0.5); // A line of no length would leave no dot.
    pen.stroke();
  }
  pen.lineCap = "round";
}

/** Dim all but a region. @param {Pen} pen @param {Camera} camera @param {Box} box */
export function crop(pen, camera, [left, top, right, bottom]) {
  const region = new Path2D();
  region.rect(left, top, right - left + 1, bottom - top + 1);
  outline(pen, camera, region, ACCENT);
  region.rect(0, 0, ...camera.picture);
  pen.fillStyle = "#0b0c10a0";
  pen.fill(region, "evenodd");
}

/** @param {Pen} pen @param {Camera} camera @param {{at: Point | null}[]} doubts */
export function doubts(pen, camera, doubts, ring = 0) {
  for (const { at } of doubts)
    if (at) outline(pen, camera, circle(at, Math.max(ring, 22 / camera.zoom)), RING_COLOUR, 3);
}

/** @param {Pen} pen @param {Camera} camera @param {string[][]} rows @param {Point} origin */
export function symbols(pen, camera, rows, [x0, y0]) {
  if (camera.zoom < LEGIBLE) return;
  const [left, top, right, bottom] = camera.box;
  pen.save();
  pen.scale(1 / camera.zoom, 1 / camera.zoom); // Browsers won't set a font of less than a pixel.
  Object.assign(pen, {
    font: `${camera.zoom / 2}px monospace`,
    fillStyle: "#7c8194",
    textAlign: "center",
    textBaseline: "middle",
  });
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) {
      pen.fillText(
        rows[y - y0]?.[x - x0] ?? "",
        (x + 0.5) * camera.zoom,
        (y + 0.5) * camera.zoom,
        camera.zoom,
      );
    }
  }
  pen.restore();
}

/** The keyboard's place in the picture. @param {Pen} pen @param {Camera} camera @param {Point} at */
export function cursor(pen, camera, [x, y]) {
  const [path, near, far] = [new Path2D(), 0.5 + 3 / camera.zoom, 0.5 + 14 / camera.zoom];
  for (const [dx, dy] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ]) {
    path.moveTo(x + 0.5 + near * dx, y + 0.5 + near * dy);
    path.lineTo(x + 0.5 + far * dx, y + 0.5 + far * dy);
  }
  outline(pen, camera, path, ACCENT);
}

/** @param {Point} middle @param {number} radius */
export function circle([x, y], radius) {
  const path = new Path2D();
  path.arc(x + 0.5, y + 0.5, radius, 0, 2 * Math.PI);
  return path;
}

/** A line with a white edge, which shows on any picture.
 * @param {Pen} pen @param {Camera} camera @param {Path2D} path @param {string} colour */
function outline(pen, camera, path, colour, width = 2) {
  for (const [strokeStyle, more] of /** @type {const} */ ([
    ["#fff", 2],
    [colour, 0],
  ])) {
    Object.assign(pen, { strokeStyle, lineWidth: (width + more) / camera.zoom }).stroke(path);
  }
}
