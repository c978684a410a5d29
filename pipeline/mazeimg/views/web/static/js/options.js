/** The Options tab. Its fields come from the library's table, so a new option needs nothing here. */

/** @import { Row } from "./types.js" */
import { byId, make } from "./dom.js";
import { capital } from "./words.js";

/** The labels that an option's name wouldn't explain. @type {Record<string, string>} */
const LABELS = {
  passable: "Floor",
  walls: "Wall symbols",
  cell: "Move by",
  width: "Cells in a row",
  packed: "Bits, packed",
  allow_outside: "Allow outside the outer wall",
  connectivity: "Neighbours",
  cost: "A step costs",
  turn_cost: "A turn costs",
  breaks: "Walls to break",
  follow: "Follow these moves",
  slide: "Slide until a wall stops the move",
  keys: "Keys open doors",
  one_way: "Arrows are one way",
  wrap: "Wrap round the edges",
};
/** What to suggest where the table lists nothing. @type {Record<string, readonly string[]>} */
const SUGGESTIONS = {
  passable: ["light", "dark"],
  solver: ["bfs", "dfs", "astar", "wall-follower"],
  cost: ["digits", "r", "g", "b", "a", "l"],
};

/** @param {string} name */
export const labelOf = (name) => LABELS[name] ?? capital(name.replaceAll("_", " "));

/** @param {Row} row */
function field({ name, metavar, help, initial }) {
  const text = labelOf(name);
  if (!metavar) return make("label", { title: help }, make("input", { name, type: "checkbox" }), text);
  const input = make("input", { name, placeholder: String(initial ?? "") });
  Object.assign(input, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
  const words = SUGGESTIONS[name] ?? metavar.split("|").filter((word) => word === word.toLowerCase());
  const list = make("datalist", { id: `${name}-words` }, ...words.map((word) => new Option(word)));
  if (words.length) input.setAttribute("list", list.id);
  return make("label", { title: help }, text, input, list);
}

/** Build the form, unless that has been done. @param {Row[]} rows */
export function buildOptions(rows) {
  const form = byId("options");
  if (form.childElementCount) return;
  for (const [title, group] of Map.groupBy(rows, (row) => row.group)) {
    const [switches, others] = [true, false].map((is) => group.filter(({ metavar }) => !metavar === is));
    form.append(
      make(
        "fieldset",
        { className: "group" },
        make("legend", { className: "label" }, title),
        make("div", { className: "fields", hidden: !others.length }, ...others.map(field)),
        make("div", { className: "checks" }, ...switches.map(field)),
      ),
    );
  }
}
