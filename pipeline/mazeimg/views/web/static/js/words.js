/** The page's own words for doubts and failures. The library's words are for the command, and name its flags. */

/** @import { Answer } from "./types.js" */
/** @typedef {"ends" | "swap" | "wall" | "erase" | "crop" | "edit" | "options" | "undo" | "retry" | "search"} Remedy */
import { Failure } from "./api.js";

/** For each kind of doubt: its sentence, and what helps. @type {Record<string, [string, Remedy?]>} */
const DOUBTS = {
  ends: ["The maze may start or end somewhere else.", "ends"],
  faint_wall: ["The route crosses something that may be a wall.", "wall"],
  hidden_wall: ["Something covers the maze here, and may hide a wall.", "wall"],
  faint_gap: ["What was taken for a wall here may be a way through.", "erase"],
  unclear_walls: ["The walls are hard to make out.", "crop"],
  no_outer_wall: ["The maze has no clear edge, so the route may leave it.", "crop"],
  outside: ["The route may run round the outside of the maze.", "wall"],
  polarity: ["The walls and the paths may have been mixed up.", "ends"],
  doors: ["The route crosses another colour, which may be a door.", "wall"],
  trail: ["A line that was already drawn in may hide a wall.", "wall"],
  cracks: ["The route may slip through a crack in a wall.", "wall"],
  symbols: ["Some symbols or tiles may mean something else.", "options"],
  rules: ["This maze looks as if it had rules of its own."],
  floors: ["The file may hold several floors of one maze.", "options"],
  inexact: ["Part of the file couldn't be shown exactly. A screenshot of it may do better."],
};

/** The doubts that call for a look. That another route is as short doesn't. @param {Answer} answer */
export const worries = ({ doubts = [] }) => doubts.filter(({ kind }) => kind !== "tie");

/** @param {{kind: string, message: string}} doubt @returns {[string, Remedy?]} */
export const wording = ({ kind, message }) => DOUBTS[kind] ?? [plain(message) || "Check the route here."];

/** For each kind of `Failure` that is none of the user's doing. @type {Record<string, [string, string]>} */
const FAILURES = {
  offline: [
    "mazeimg doesn't answer",
    "Your work is still here. Check that mazeimg serve still runs, and try again.",
  ],
  stopped: ["Stopped", "Nothing was changed."],
  too_large: ["That is too large for this page", "Try a smaller copy of the picture."],
  slow: ["That took too long", "Try a smaller maze, or a smaller copy of the picture."],
  fault: ["Something went wrong in mazeimg", "Try again, or try a smaller picture."],
};

/** @param {unknown} error @param {ParentNode} [form] The controls that the request was made from. */
export function failure(error, form) {
  const { kind = "fault", message = "" } = error instanceof Failure ? error : {};
  const [title, text] = FAILURES[kind] ?? ["That didn't work", plain(message, form) || "Try other choices."];
  return { title, text };
}

/** What a form calls the field that a flag stands for. @param {string} flag @param {ParentNode} form */
function label(flag, form) {
  const field = form.querySelector(`[name=${flag.slice(2).replaceAll("-", "_")}]`);
  const holder = field?.matches("[type=radio]")
    ? field.closest("fieldset")?.firstElementChild
    : field?.closest("label");
  const text = [...(holder?.childNodes ?? [])].find((node) => node.textContent?.trim())?.textContent;
  return text ? `“${text.trim()}”` : flag;
}

/** A message of the library's that has no kind. It names fields in place of flags, and loses its asides and
 * the sentences that only the command's user could act on.
 * @param {string} message @param {ParentNode} [form] */
export function plain(message, form = document) {
  return message
    .replace(/^can't read .*?: | \(.*\)/g, "")
    .replace(/--[a-z][a-z-]*/g, (flag) => label(flag, form))
    .split(/(?<=\.) /)
    .filter((sentence) => sentence && !/--[a-z]|#[0-9a-f]{6}/.test(sentence))
    .map((sentence) => sentence.replace(/^[a-z]+(?=['\s,])/, capital).replace(/([^.?!])$/, "$1."))
    .join(" ");
}

/** @param {string} word */
export const capital = (word) => word[0].toUpperCase() + word.slice(1);
