/** Points, boxes and lines on the screen or in the picture. */

/** @import { Box, Point } from "./types.js" */

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {Point} size @returns {Box} */
export const whole = ([width, height]) => [0, 0, width - 1, height - 1];

/** @param {Box} box @param {Point} point */
export const holds = ([left, top, right, bottom], [x, y]) =>
  x >= left && x <= right && y >= top && y <= bottom;

/** @param {Box} box @param {Point} point @returns {Point} */
export const within = ([left, top, right, bottom], [x, y]) => [clamp(x, left, right), clamp(y, top, bottom)];

/** @param {Point} a @param {Point} b @returns {Box} */
export const spanned = ([x0, y0], [x1, y1]) => [
  Math.min(x0, x1),
  Math.min(y0, y1),
  Math.max(x0, x1),
  Math.max(y0, y1),
];

/** Whether any of the line from `a` to `b` lies in a box. @param {Box} box @param {Point} a @param {Point} b */
export function crosses(box, a, b) {
  let [enters, leaves] = [0, 1];
  for (const axis of [0, 1]) {
    const [low, high, change] = [box[axis] - a[axis], box[axis + 2] - a[axis], b[axis] - a[axis]];
    if (change === 0 && (low > 0 || high < 0)) return false;
    if (change === 0) continue;
    enters = Math.max(enters, Math.min(low / change, high / change));
    leaves = Math.min(leaves, Math.max(low / change, high / change));
  }
  return enters <= leaves;
}

/** A hand's line as a few straight ones that stray no more than `tolerance` from it (Douglas and Peucker).
 * @param {Point[]} points @param {number} tolerance @returns {Point[]} */
export function straightened(points, tolerance) {
  const [first, last] = [points[0], points[points.length - 1]];
  const [dx, dy] = [last[0] - first[0], last[1] - first[1]];
  const strays = points.map((point) => {
    const along = clamp(
      ((point[0] - first[0]) * dx + (point[1] - first[1]) * dy) / (dx * dx + dy * dy || 1),
      0,
      1,
    );
    return distance(point, [first[0] + along * dx, first[1] + along * dy]);
  });
  const farthest = strays.indexOf(Math.max(...strays));
  if (strays[farthest] <= tolerance) return [first, last];
  return [
    ...straightened(points.slice(0, farthest + 1), tolerance),
    ...straightened(points.slice(farthest), tolerance).slice(1),
  ];
}
