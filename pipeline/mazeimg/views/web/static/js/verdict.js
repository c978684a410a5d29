/** The outcome in one sentence, each doubt, and a button for what helps. */

/** @import { Session } from "./session.js" */
/** @import { Tools } from "./tools.js" */
/** @import { Remedy } from "./words.js" */
/** @typedef {{tone: string, title: string, text?: string, remedies?: Remedy[]}} Verdict */
import { Failure } from "./api.js";
import { byId, make } from "./dom.js";
import { labelOf } from "./options.js";
import { failure, wording, worries } from "./words.js";

/** @type {Record<string, string>} */
const ICONS = { good: "check", asking: "pin", waiting: "again" };
/** Screen pixels that a corridor is zoomed to, to look at a doubt. */
const CLOSE_LOOK = 60;

/** @param {Session} session @returns {Verdict} */
function verdictOf({ answer, edited, missing, repointing, facts }) {
  if (!answer) return { tone: "waiting", title: "Reading the maze…" };
  const { status, error, message, reading, misplaced, spots = [] } = answer;
  if (status === "failed")
    return { tone: "bad", ...failure(error), remedies: [edited && isRefusal(error) ? "undo" : "retry"] };
  if (status === "solved" && !repointing) {
    const text = missing ? "If it should end somewhere else, tap there." : undefined;
    if (!worries(answer).length) return { tone: "good", title: "Here is the way through", text };
    return { tone: "wary", title: "Here is a way, but check it", text };
  }
  if (status === "needs_ends" && !reading && !edited && !repointing) {
    const text = facts.typed
      ? "A grid has one row a line, with # for a wall and a dot for a path."
      : "If there is one, crop to it, or tap where it starts. A photo is best taken from above, in even light.";
    return { tone: "bad", title: "No maze was found here", text, remedies: ["crop"] };
  }
  if (missing) {
    const text = spots.length ? "Tap a number, or any place in the maze." : "Tap the place in the maze.";
    return { tone: "asking", title: `Where does it ${missing}?`, text };
  }
  if (status === "needs_ends") {
    const text = "Crop to the maze, or tap its ends again.";
    return { tone: "bad", title: "No maze was found between these ends", text, remedies: ["crop", "ends"] };
  }
  if (status === "no_path") {
    const text = "The start reaches the green part, and the end the red.";
    return { tone: "bad", title: "No way through", text, remedies: ["erase", "ends"] };
  }
  if (status === "gave_up") return { tone: "wary", title: "This solver gave up", remedies: ["search"] };
  if (misplaced) {
    return {
      tone: "bad",
      title: "That place is not on a path",
      text: "Drag it onto one.",
      remedies: ["undo"],
    };
  }
  return { tone: "bad", ...failure(new Failure("refused", message)), remedies: [edited ? "undo" : "crop"] };
}

/** @param {unknown} error */
const isRefusal = (error) => error instanceof Failure && error.kind === "refused";

/** The button for a remedy. A typed grid is mended in its text.
 * @param {Remedy} remedy @param {Session} session @param {Tools} tools */
export function remedyButton(remedy, session, tools, className = "") {
  const repoint = () => {
    session.repointing = true;
    tools.stage.camera.fit(session.region);
    tools.choose("move");
  };
  /** @type {Record<Remedy, [string, () => unknown]>} */
  const remedies = {
    ends: ["Choose ends", repoint],
    swap: ["Swap ends", () => session.swap()],
    wall: ["Add a wall", () => tools.choose("block")],
    erase: ["Erase a wall", () => tools.choose("clear")],
    crop: ["Crop", () => tools.choose("crop")],
    edit: ["Edit the grid", () => byId("retype").click()],
    options: ["Options", () => byId("parts").lastElementChild?.dispatchEvent(new Event("click"))],
    undo: ["Undo", () => session.step(-1)],
    retry: ["Try again", session.solve],
    search: ["Use the usual one", () => session.change({ solver: undefined })],
  };
  const inText = session.facts.typed && ["wall", "erase", "crop"].includes(remedy);
  const [text, onclick] = remedies[inText ? "edit" : remedy];
  return make("button", { onclick, className }, text);
}

/** @param {Session} session @param {Tools} tools */
export function showVerdict(session, tools) {
  const { tone, title, text = "", remedies = [] } = verdictOf(session);
  const [{ answer }, { camera, element }] = [session, tools.stage];
  byId("verdict").dataset.tone = tone;
  byId("verdict-icon").setAttribute("href", `#i-${ICONS[tone] ?? "alert"}`);
  byId("verdict-title").textContent = title;
  byId("verdict-text").textContent = text;
  const rules = Object.entries(answer?.suggested ?? {}).map(([name, value]) => {
    const rule = `${value === true ? "" : value} ${labelOf(name).toLowerCase()}`.trim();
    return make("button", { onclick: () => session.change({ [name]: value }) }, `Try: ${rule}`);
  });
  byId("remedies").replaceChildren(
    ...rules,
    ...remedies.map((remedy) => remedyButton(remedy, session, tools)),
  );
  byId("save").hidden = byId("print").hidden = answer?.status !== "solved" || session.repointing;
  byId("not-right").hidden = !answer || answer.status === "failed";

  const doubts = answer?.status === "solved" && !session.repointing ? worries(answer) : [];
  const byText = Map.groupBy(doubts, (doubt) => wording(doubt)[0]);
  const items = [...byText].map(([sentence, alike]) => {
    const [[, remedy], places] = [wording(alike[0]), alike.flatMap(({ at }) => (at ? [at] : []))];
    const onclick = () => {
      places.push(...places.splice(0, 1)); // Each click shows the next.
      camera.look(places[places.length - 1], Math.max(camera.zoom, CLOSE_LOOK / (answer?.corridor ?? 1)));
      element.scrollIntoView({ block: "nearest" });
    };
    const show = places.length ? make("button", { className: "link", onclick }, "Show") : "";
    return make(
      "li",
      {},
      make("span", {}, sentence),
      show,
      remedy ? remedyButton(remedy, session, tools, "link") : "",
    );
  });
  byId("doubts").replaceChildren(...items);
}
