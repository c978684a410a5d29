/** What outlives a reload, for as long as the browser's tab is open. Pictures stay with the server. */

/** @param {string} key @returns {any} */
export const kept = (key) => JSON.parse(sessionStorage.getItem(key) ?? "null");

/** Store a value whenever the page is left. A phone may drop a hidden tab without another word.
 * @param {string} key @param {() => unknown} value */
export function keep(key, value) {
  for (const event of ["pagehide", "visibilitychange"])
    addEventListener(event, () => sessionStorage.setItem(key, JSON.stringify(value() ?? null)));
}
