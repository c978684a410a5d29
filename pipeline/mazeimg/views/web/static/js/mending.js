/** "Not right?": the remedies that fit this maze, the other ways to read it, and the legend of its tiles. */

/** @import { Session } from "./session.js" */
/** @import { Tools } from "./tools.js" */
/** @import { Options } from "./types.js" */
/** @typedef {{kind: string, changes: Options, status: string, picture: string}} Reading */
/** @import { Remedy } from "./words.js" */
import { coalesced } from "./api.js";
import { button, byId, make, smallPicture } from "./dom.js";
import { remedyButton } from "./verdict.js";

/** @type {Record<string, string>} */
const OUTCOMES = { solved: "Has a way", no_path: "No way through", needs_ends: "Needs its ends" };

/** @param {Reading} reading @param {number} index */
const caption = ({ kind, status }, index) =>
  kind === "maze"
    ? `Maze ${index + 1}`
    : kind === "swapped"
      ? "Walls and paths swapped"
      : (OUTCOMES[status] ?? "");

/** The options that the readings depend on. Reading anew after each stroke would cost seconds.
 * @param {Options} options */
const questionOf = ({ frame, crop, start, end }) => JSON.stringify([frame, crop, start, end]);

/** What the legend calls a tile's role. @type {Record<string, string>} */
const ROLES = { floor: "Path", wall: "Wall", hazard: "Danger", item: "Item", start: "Start", end: "End" };

/** A button for each kind of tile. It opens or bars the way, and at an end it swaps the two.
 * @param {Session} session */
function legendOf(session) {
  const legend = session.answer?.legend ?? [];
  const barring = legend
    .filter(({ role }) => role === "wall" || role === "hazard")
    .map(({ symbol }) => symbol);
  return legend.map(({ symbol, role, picture }) => {
    const onclick = () => {
      if (role === "start" || role === "end") {
        const [start, end] = ["end", "start"].map(
          (other) => legend.find((each) => each.role === other)?.symbol,
        );
        return session.change({ start, end });
      }
      const walls = new Set(session.options.walls ?? barring); // The legend may be of an earlier tap.
      if (!walls.delete(symbol)) walls.add(symbol);
      session.change({ walls: [...walls].join(""), passable: undefined });
    };
    return make("button", { onclick, title: `Its symbol is ${symbol}` }, smallPicture(picture), ROLES[role]);
  });
}

export class Mending {
  /** The readings on show, and what they are of.
   * @type {{session: Session, question: string, buttons: [HTMLElement, Options][]} | undefined} */
  #shown;
  /** The answer whose legend is on show. @type {unknown} */
  #listed;

  /** @param {Tools} tools */
  constructor(tools) {
    this.tools = tools;
    button("not-right").onclick = () => {
      this.show(!this.open);
      tools.choose("move");
      byId("mending").scrollIntoView({ block: "nearest" });
    };
    button("reset").onclick = () => tools.stage.session?.reset();
  }

  get open() {
    return !byId("mending").hidden;
  }

  /** @param {boolean} open */
  show(open) {
    byId("mending").hidden = !open;
    button("not-right").setAttribute("aria-expanded", String(open));
  }

  /** @param {Session} session */
  refresh(session) {
    /** @type {Remedy[]} */
    const remedies = session.facts.typed ? ["ends", "edit"] : ["ends", "crop"];
    if (session.answer?.status === "solved") remedies.push("swap");
    const offered = [...byId("remedies").children].map(({ textContent }) => textContent);
    const buttons = remedies.map((remedy) => remedyButton(remedy, session, this.tools));
    byId("mends").replaceChildren(...buttons.filter(({ textContent }) => !offered.includes(textContent)));
    byId("reset").hidden = !session.edited;
    if (session.answer !== this.#listed) {
      this.#listed = session.answer;
      byId("legend").replaceChildren(...legendOf(session));
      byId("legend-state").hidden = !session.answer?.legend?.length;
    }
    if (this.#shown?.session !== session || this.#shown.question !== questionOf(session.options)) {
      this.#shown = undefined;
      byId("rivals").replaceChildren();
      byId("rivals-state").textContent = "";
      this.#fetchReadings();
    }
    const { read_as, passable } = session.options;
    for (const [each, changes] of this.#shown?.buttons ?? []) {
      const isTaken = !changes.crop && changes.read_as === read_as && changes.passable === passable;
      each.setAttribute("aria-pressed", String(isTaken));
    }
  }

  #fetchReadings = coalesced(async () => {
    const { session } = this.tools.stage;
    if (!this.open || this.#shown || !session?.current || session.facts.typed) return;
    if (this.tools.tool !== "move" || session.repointing || session.missing === "end") return;
    const [{ options }, state] = [session, byId("rivals-state")];
    state.textContent = "Looking for other ways to read it…";
    /** @type {{readings: Reading[]}} */
    const { readings } = await session.upload.ask("readings", { options }).catch(() => ({ readings: [] }));
    if (session !== this.tools.stage.session) return;
    const isChoice = readings.some(({ changes }) => Object.keys(changes).length);
    /** @type {[HTMLElement, Options][]} */
    const buttons = (isChoice ? readings : []).map((reading, index) => {
      const onclick = () => session.change({ read_as: undefined, passable: undefined, ...reading.changes });
      return [
        make("button", { onclick }, smallPicture(reading.picture), caption(reading, index)),
        reading.changes,
      ];
    });
    this.#shown = { session, question: questionOf(options), buttons };
    state.textContent = isChoice ? "Tap the one that looks like your maze." : "";
    byId("rivals").replaceChildren(...buttons.map(([each]) => each));
    this.refresh(session);
  });
}
