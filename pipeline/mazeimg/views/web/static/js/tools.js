/** What a press, a drag and a tap do with each tool, whether they come from a pointer or from the keyboard. */

/** @import { Mark } from "./marks.js" */
/** @import { Session } from "./session.js" */
/** @import { Draft, Stage } from "./stage.js" */
/** @import { Point, Role, Stroke, Tool } from "./types.js" */
/** @typedef {{move: (at: Point) => void, finish: () => void}} Gesture */
import { coalesced } from "./api.js";
import { all, byId } from "./dom.js";
import { clamp, holds, spanned, straightened, whole, within } from "./geometry.js";

/** In screen pixels: how far an end may jump to find floor and the eraser to find a wall, how far a hand
 * strays, and the smallest crop. */
const REACH = 30,
  ERASER_REACH = 10,
  TREMOR = 4,
  LEAST_CROP = 12;
const HINTS = {
  block: "Tap or draw a missing wall",
  clear: "Tap or rub out a false wall",
  crop: "Drag a box round the maze",
};

export class Tools {
  /** @type {Tool} */ tool = "move";
  /** What is being drawn or dragged. @type {Gesture | undefined} */
  gesture;
  #menu = byId("menu");
  #brush = byId("brush", HTMLInputElement);

  /** @param {Stage} stage @param {() => void} onChoice */
  constructor(stage, onChoice) {
    this.stage = stage;
    this.onChoice = onChoice;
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
    if (tool === "crop" && this.stage.camera.fitted) this.stage.camera.fit(whole(this.stage.camera.picture));
    this.refresh();
    this.onChoice();
  }

  refresh() {
    const {
      tool,
      stage: { session, element },
    } = this;
    const hint = tool === "move" ? undefined : HINTS[tool];
    element.classList.toggle("asking", Boolean(session?.missing));
    byId("hint").hidden = !hint;
    byId("hint-text").textContent = hint ?? "";
    byId("brush-field").hidden = tool !== "block" && tool !== "clear";
    byId("uncrop").hidden = tool !== "crop" || !session?.options.crop;
  }

  /** Begin with the brush or the crop at a pixel. Returns whether one of them is in hand.
   * @param {Session} session @param {Point} at */
  begin(session, at) {
    if (this.tool === "move") return false;
    this.gesture = this.tool === "crop" ? this.#cropping(session, at) : this.#brushing(session, this.tool);
    this.gesture.move(at);
    return true;
  }

  finish() {
    const { gesture } = this;
    this.gesture = undefined;
    gesture?.finish();
  }

  abandon() {
    this.gesture = undefined;
    this.stage.draft = {};
    this.stage.repaint();
  }

  /** Drop what a gesture has shown, unless another has begun. @param {Draft} draft */
  #tidy(draft) {
    if (this.stage.draft === draft) this.abandon();
  }

  /** @param {Session} session @param {Stroke[0]} kind @returns {Gesture} */
  #brushing(session, kind) {
    const { stage } = this;
    const width = this.#brush.value ? clamp(Math.round(this.#brush.valueAsNumber), 1, 10_000) : undefined;
    const [reach, tremor] = [ERASER_REACH / stage.camera.zoom, Math.max(TREMOR / stage.camera.zoom, 0.5)];
    /** @type {Point[]} */ const trail = [];
    /** @type {Draft} */ const draft = (stage.draft = {});
    const strokes = () => session.brushed(kind, straightened(trail, tremor), reach, width);
    const show = coalesced(async () => {
      draft.strokes = await strokes();
      stage.repaint();
    });
    return {
      move(at) {
        if (trail.length || holds(session.region, at)) trail.push(within(session.region, at));
        if (trail.length) show().catch(() => {}); // The end of the stroke will say what is wrong.
      },
      finish: async () => {
        if (trail.length) await session.edit(async () => ({ strokes: await strokes() }));
        this.#tidy(draft);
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
        this.choose("move");
        session.crop(crop);
      },
    };
  }

  /** Begin to move an end. @param {Session} session @param {Role} role @param {Point} from */
  drag(session, role, from) {
    const { stage } = this;
    const pin = { role, at: from };
    /** @type {Draft} */ const draft = (stage.draft = { pin });
    const follow = coalesced(async () => {
      if (stage.draft !== draft) return;
      const options = { ...session.options, ...session.placing(role, pin.at, REACH / stage.camera.zoom) };
      draft.line = (await session.upload.ask("solve", { options })).line;
      stage.repaint();
    });
    this.gesture = {
      move(at) {
        pin.at = within(session.region, at);
        stage.repaint();
        if (session.quick) follow().catch(() => {}); // The drop will say what is wrong.
      },
      finish: () => {
        this.place(session, role, pin.at);
        this.#tidy(draft);
      },
    };
  }

  /** @param {Session} session @param {Role | "via"} role @param {Point} at */
  place(session, role, at) {
    session.change(session.placing(role, at, REACH / this.stage.camera.zoom));
  }

  /** A tap places a missing end, takes a stop away, or else offers what the place could be.
   * @param {Session} session @param {Point} at @param {Mark} [mark] */
  tap(session, at, mark) {
    if (!holds(session.region, at) || !session.answer) return;
    if (mark?.kind === "via")
      session.change({ via: session.options.via?.filter((stop) => stop !== mark.at) });
    else if (mark && mark.kind !== "spot") return;
    else if (!session.missing) this.#offer(session, at);
    else if (String(at) !== String(session.options.start) || session.missing === "start")
      this.place(session, session.missing, at);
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
