/** The outcome in plain words, with what to do next, and each doubt. */

/** @import { Session } from "./session.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Tools } from "./tools.js" */
/** @typedef {{tone: string, title: string, text: string, cause?: string, actions?: string[]}} Verdict */
import { byId, counted, make, sentence } from "./dom.js";

/** @type {Record<string, string>} */
const ICONS = { good: "check", asking: "pin", waiting: "again" };
/** Screen pixels that a corridor is zoomed to, to look at a doubt. */
const CLOSE_LOOK = 60;

/** @param {Session} session @returns {Verdict} */
function verdictOf({ answer, answered, edited, missing, facts }) {
  if (!answer) return { tone: "waiting", title: "Reading the maze…", text: "The route appears by itself." };
  const { status, message: cause, steps = 0, cost = steps, doubts = [], spots = [] } = answer;
  if (status === "solved") {
    const byCell = facts.typed || answer.reading === "cells";
    const price = cost === steps ? "" : `, at a cost of ${cost.toLocaleString("en")}`;
    const length = (byCell ? counted(steps, "step") : counted(steps + 1, "pixel")) + price;
    if (!doubts.length) return { tone: "good", title: "Solved", text: `${length}. Drag an end to move it.` };
    const text = `${length}. Check ${doubts.some(({ at }) => at) ? "what is ringed" : "the route"} before you trust it.`;
    return {
      tone: "wary",
      title: `Solved, with ${doubts.length > 1 ? `${doubts.length} doubts` : "a doubt"}`,
      text,
    };
  }
  if (status === "needs_ends" && !answer.reading) {
    const text = "Crop to the maze, point at its ends, or say under Options what the floor looks like.";
    return { tone: "bad", title: "No maze found", text, cause, actions: ["Crop"] };
  }
  if (status === "needs_ends") {
    const named = [answered.start, answered.end].some((place) => typeof place === "string");
    return {
      tone: "asking",
      title: `Where does it ${missing}?`,
      text: spots.length
        ? "Pick one of the numbers, or any place in the maze."
        : "Point at the place in the maze.",
      cause: named ? cause : undefined,
    };
  }
  if (status === "no_path") {
    const text =
      "The start reaches the green part, and the end the red. Erase the false wall between them, or move an end.";
    return { tone: "bad", title: "No way through", text, actions: ["Erase a wall"] };
  }
  if (status === "gave_up") {
    return {
      tone: "wary",
      title: "This solver gave up",
      text: "Another may get through.",
      cause,
      actions: ["Search breadth first"],
    };
  }
  if (answer.misplaced) {
    return {
      tone: "bad",
      title: "That place is off the floor",
      text: "Drag it into a corridor, or erase the wall under it.",
      cause,
      actions: ["Undo"],
    };
  }
  const actions = [...(edited ? ["Undo"] : []), ...(status === "failed" ? ["Try again"] : ["Crop"])];
  const text = edited ? "Undo the last change, or put it right." : "Try again, or open another picture.";
  return { tone: "bad", title: "That didn't work", text, cause, actions };
}

/** @param {Session} session @param {Stage} stage @param {Tools} tools */
export function showVerdict(session, stage, tools) {
  const { tone, title, text, cause, actions = [] } = verdictOf(session);
  const { answer } = session;
  /** @type {Record<string, () => void>} */
  const does = {
    Crop: () => tools.choose("crop"),
    "Erase a wall": () => tools.choose("clear"),
    "Search breadth first": () => session.change({ solver: undefined }),
    "Try again": session.solve,
    Undo: () => session.step(-1),
  };
  byId("verdict").dataset.tone = tone;
  byId("verdict-icon").setAttribute("href", `#i-${ICONS[tone] ?? "alert"}`);
  byId("verdict-title").textContent = title;
  byId("verdict-text").textContent = text;
  Object.assign(byId("verdict-cause"), { hidden: !cause, textContent: sentence(cause ?? "") });
  byId("verdict-actions").replaceChildren(
    ...actions.map((name) => make("button", { onclick: does[name] }, name)),
  );

  const doubts = (answer?.doubts ?? []).map(({ message, at }) => {
    const onclick = () => {
      if (at) stage.camera.look(at, Math.max(stage.camera.zoom, CLOSE_LOOK / (answer?.corridor ?? 1)));
      stage.element.scrollIntoView({ block: "nearest" });
    };
    return make(
      "li",
      {},
      make("span", {}, sentence(message)),
      at ? make("button", { className: "link", onclick }, "Show") : "",
    );
  });
  byId("doubts").replaceChildren(...doubts);
  // The library's note on pages counts them as --frame does. The page has its own, counted from 1.
  const notes = (answer?.notes ?? []).filter((note) => !note.includes("--frame"));
  byId("notes").replaceChildren(...notes.map((note) => make("li", {}, sentence(note))));
}
