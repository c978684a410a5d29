/** What a press, a drag and a tap do with each tool, whether they come from a pointer or from the keyboard. */

/** @import { Mark } from "./marks.js" */
/** @import { Session } from "./session.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Point, Role, Stroke, Tool } from "./types.js" */
/** @typedef {{move: (at: Point) => void, finish: () => void}} Gesture */
import { coalesced } from "./api.js";
import { all, byId } from "./dom.js";
import { complain, waiting } from "./feedback.js";
import { clamp, holds, spanned, straightened, whole, within } from "./geometry.js";

/** In screen pixels: how far an end may jump to find floor, how far a hand strays, and the smallest crop. */
const REACH = 30,
  TREMOR = 4,
  LEAST_CROP = 12;
const HINTS = {
  block: "Draw where a wall is missing",
  clear: "Rub out what is no wall",
  crop: "Drag a box round the maze",
};

export class Tools {
  /** @type {Tool} */ tool = "move";
  #menu = byId("menu");
  #brush = byId("brush", HTMLInputElement);

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    for (const each of all("#tools button"))
      each.onclick = () => this.choose(/** @type {Tool} */ (each.dataset.tool));
    byId("uncrop").onclick = () => stage.session?.change({ crop: undefined });
    this.#menu.onkeydown = (event) => {
      const [items, step] = [all("button", this.#menu), { ArrowUp: -1, ArrowDown: 1 }[event.key]];
      if (step) items.at((items.findIndex((item) => item === event.target) + step) % items.length)?.focus();
      if (event.key === "Escape") stage.element.focus();
      if (step) event.preventDefault();
    };
    this.#menu.onmousedown = (event) => event.preventDefault(); // Safari would take the focus away.
    this.#menu.addEventListener("focusout", ({ relatedTarget }) => {
      if (!this.#menu.contains(/** @type {Node} */ (relatedTarget))) this.#menu.hidden = true;
    });
  }

  /** @param {Tool} tool */
  choose(tool) {
    this.tool = this.stage.element.dataset.tool = tool;
    for (const each of all("#tools button"))
      each.setAttribute("aria-pressed", String(each.dataset.tool === tool));
    this.refresh();
  }

  refresh() {
    const {
      tool,
      stage: { session, element },
    } = this;
    const asking = session?.missing && `Point at the ${session.missing}`;
    const hint = tool === "move" ? asking : HINTS[tool];
    element.classList.toggle("asking", Boolean(session?.missing));
    byId("hint").hidden = !hint;
    byId("hint-text").textContent = hint ?? "";
    byId("brush-field").hidden = tool !== "block" && tool !== "clear";
    byId("uncrop").hidden = tool !== "crop" || !session?.options.crop;
  }

  /** The gesture of the brush or the crop that begins at a pixel. @param {Session} session @param {Point} at */
  begin(session, at) {
    const gesture =
      this.tool === "move"
        ? undefined
        : this.tool === "crop"
          ? this.#cropping(session, at)
          : this.#brushing(session, this.tool, at);
    gesture?.move(at);
    return gesture;
  }

  /** @param {Session} session @param {Stroke[0]} kind @param {Point} first @returns {Gesture} */
  #brushing(session, kind, first) {
    const { stage } = this;
    const [trail, width] = [
      [first],
      this.#brush.value ? [clamp(Math.round(this.#brush.valueAsNumber), 1, 10_000)] : [],
    ];
    /** @type {Stroke[]} */
    let strokes = [];
    return {
      move(at) {
        if (String(at) !== String(trail.at(-1))) trail.push(at);
        const corners = straightened(trail, Math.max(TREMOR / stage.camera.zoom, 0.5));
        strokes = corners.slice(1).map((corner, index) => [kind, [...corners[index], ...corner, ...width]]);
        stage.draft = { strokes };
        stage.repaint();
      },
      finish: () => {
        this.abandon();
        session.draw(strokes);
      },
    };
  }

  /** @param {Session} session @param {Point} first @returns {Gesture} */
  #cropping(session, first) {
    const [{ stage }, picture] = [this, whole(session.facts.size)];
    let crop = picture;
    return {
      move(at) {
        crop = spanned(within(picture, first), within(picture, at));
        stage.draft = { crop };
        stage.repaint();
      },
      finish: () => {
        this.abandon();
        if (Math.min(crop[2] - crop[0], crop[3] - crop[1]) * stage.camera.zoom < LEAST_CROP) return;
        session.crop(crop);
        this.choose("move");
      },
    };
  }

  /** Moving an end. @param {Session} session @param {Role} role @param {Point} from @returns {Gesture} */
  dragging(session, role, from) {
    const { stage } = this;
    const pin = { role, at: from };
    const follow = coalesced(async () => {
      if (stage.draft.pin !== pin) return;
      const options = {
        ...session.options,
        ...(await session.placing(role, pin.at, REACH / stage.camera.zoom)),
      };
      const { line } = await session.upload.ask("solve", { options });
      if (stage.draft.pin === pin) stage.draft.line = line;
      stage.repaint();
    });
    stage.draft = { pin };
    return {
      move(at) {
        pin.at = within(session.region, at);
        stage.repaint();
        if (session.quick) follow().catch(() => {}); // The drop will say what is wrong.
      },
      finish: async () => {
        await this.place(session, role, pin.at);
        if (stage.draft.pin === pin) this.abandon();
      },
    };
  }

  abandon() {
    this.stage.draft = {};
    this.stage.repaint();
  }

  /** @param {Session} session @param {Role | "via"} role @param {Point} at */
  place(session, role, at) {
    return waiting("Finding the route", async () =>
      session.change(await session.placing(role, at, REACH / this.stage.camera.zoom)),
    ).catch(complain);
  }

  /** A tap places a missing end, takes a stop away, or else offers what the place could be.
   * @param {Session} session @param {Point} at @param {Mark} [mark] */
  tap(session, at, mark) {
    if (!holds(session.region, at) || !session.answer) return;
    if (mark?.kind === "via")
      session.change({ via: session.options.via?.filter((stop) => stop !== mark.at) });
    else if (mark && mark.kind !== "spot") return;
    else if (session.missing) this.place(session, session.missing, at);
    else this.#offer(session, at);
  }

  /** @param {Session} session @param {Point} at */
  #offer(session, at) {
    const [menu, { camera, element }] = [this.#menu, this.stage];
    const [x, y] = camera.place(at);
    menu.hidden = false;
    menu.style.left = `${clamp(x + 6, 4, camera.screen[0] - menu.offsetWidth - 4)}px`;
    menu.style.top = `${clamp(y + 6, 4, camera.screen[1] - menu.offsetHeight - 4)}px`;
    const items = all("button", menu);
    for (const item of items) {
      item.onclick = () => {
        element.focus();
        this.place(session, /** @type {Role} */ (item.getAttribute("value")), at);
      };
    }
    items[0].focus();
  }
}
