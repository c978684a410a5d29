/** The keyboard: a cursor on the stage that does all that a pointer does, and the shortcuts. */

/** @import { Stage } from "./stage.js" */
/** @import { Tools } from "./tools.js" */
/** @import { Point } from "./types.js" */
import { byId, isTyping } from "./dom.js";
import { holds, whole, within } from "./geometry.js";
import { readOut } from "./readout.js";

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** Screen pixels that an arrow key moves. With Shift it is one pixel of the picture. */
const STRIDE = 10;
/** The element that each key clicks. @type {Record<string, string>} */
const SHORTCUTS = {
  v: "[data-tool=move]",
  b: "[data-tool=block]",
  e: "[data-tool=clear]",
  c: "[data-tool=crop]",
  w: "#walls",
  "+": "#zoom-in",
  "=": "#zoom-in",
  "-": "#zoom-out",
  0: "#fit",
  "[": "#previous",
  "]": "#next",
};

/** @param {Stage} stage @param {Tools} tools */
export function listenToKeys(stage, tools) {
  const { element, camera } = stage;
  /** The timer that drops an end once the keys rest. */
  let resting = 0;

  const finish = () => {
    clearTimeout(resting);
    tools.finish();
  };

  element.onkeydown = (event) => {
    const [{ session }, arrow, mark] = [stage, ARROWS[event.key], stage.marks.under(event)];
    if (!session || event.ctrlKey || event.metaKey || event.altKey) return;
    const middle = camera.pixel([camera.screen[0] / 2, camera.screen[1] / 2]);
    const from = stage.draft.pin?.at ?? mark?.at ?? stage.cursor ?? middle;
    if (arrow) {
      const stride = event.shiftKey ? 1 : Math.ceil(STRIDE / camera.zoom);
      const at = within(whole(camera.picture), [from[0] + arrow[0] * stride, from[1] + arrow[1] * stride]);
      if (mark?.kind === "start" || mark?.kind === "end") {
        if (!tools.gesture) tools.drag(session, mark.kind, mark.at);
        clearTimeout(resting);
        resting = setTimeout(finish, 600);
      } else {
        element.focus();
        stage.cursor = at;
      }
      tools.gesture?.move(at);
      if (!holds(camera.box, at)) camera.look(at, camera.zoom);
      readOut(session, at);
    } else if ((event.key === "Enter" || event.key === " ") && (tools.gesture || !mark)) {
      if (!mark) stage.cursor = from;
      if (tools.gesture) finish();
      else if (!tools.begin(session, from)) tools.tap(session, from);
    } else return;
    event.preventDefault();
    stage.repaint();
  };

  // Tabbing to a mark that is out of sight brings it in.
  element.addEventListener("focusin", (event) => {
    const mark = stage.marks.under(event);
    if (mark && !holds(camera.box, mark.at)) camera.look(mark.at, camera.zoom);
  });

  document.addEventListener("keydown", (event) => {
    if (
      isTyping(event) ||
      !element.checkVisibility() ||
      byId("typing", HTMLDialogElement).open ||
      event.altKey
    )
      return;
    const key = event.key.toLowerCase();
    if (key === "escape") {
      stage.cursor = undefined;
      tools.abandon();
    }
    const history = { z: event.shiftKey ? "#redo" : "#undo", y: "#redo" }[key];
    const selector = event.ctrlKey || event.metaKey ? history : SHORTCUTS[key];
    if (!selector) return;
    event.preventDefault();
    /** @type {HTMLElement} */ (document.querySelector(`.bench :not(.stage)${selector}`)).click();
  });
}
