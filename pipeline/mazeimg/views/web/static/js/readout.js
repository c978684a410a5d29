/** The coordinates and the channel values under the pointer. */

/** @import { Session } from "./session.js" */
/** @import { Point } from "./types.js" */
import { coalesced } from "./api.js";
import { byId } from "./dom.js";
import { holds, whole, within } from "./geometry.js";

/** Values are fetched in squares of this side, so that a moving pointer asks seldom. */
const TILE = 32;

/** @type {{session: Session, at: Point} | undefined} */
let wanted;
/** @type {{picture: unknown, box: import("./types.js").Box, channels: Record<string, number[]>} | undefined} */
let tile;

/** Without arguments, it shows nothing. @param {Session} [session] @param {Point} [at] */
export function readOut(session, at) {
  wanted = session && at && holds(whole(session.facts.size), at) ? { session, at } : undefined;
  if (!show()) fetchTile().catch(() => {}); // The coordinates still show.
}

/** Whether all that is wanted could be shown. */
function show() {
  byId("readout").hidden = !wanted;
  if (!wanted) return true;
  const {
    session,
    at: [x, y],
  } = wanted;
  const known = tile && tile.picture === session.picture && holds(tile.box, [x, y]) ? tile : undefined;
  const values = Object.entries(known?.channels ?? {}).map(([name, rows]) => {
    const [left, top, right] = known?.box ?? [0, 0, 0];
    return `${name.toUpperCase()} ${rows[(y - top) * (right - left + 1) + x - left]}`;
  });
  byId("readout").textContent = [`${x},${y}`, ...(session.facts.typed ? [] : values)].join("  ");
  return Boolean(known) || session.facts.typed;
}

const fetchTile = coalesced(async () => {
  if (show() || !wanted) return;
  const {
    session,
    session: { picture, facts },
    at,
  } = wanted;
  const [left, top] = at.map((value) => value - (value % TILE));
  /** @type {import("./types.js").Box} */
  const box = [left, top, ...within(whole(facts.size), [left + TILE - 1, top + TILE - 1])];
  tile = { picture, box, channels: await session.upload.ask("values", { options: picture?.options, box }) };
  show();
});
