/** The mouse, the pen and fingers on the stage. */

/** @import { Mark } from "./marks.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Tools } from "./tools.js" */
/** @import { Point } from "./types.js" */
import { byId } from "./dom.js";
import { distance } from "./geometry.js";
import { readOut } from "./readout.js";

/** Screen pixels. A press that moves less is a tap. */
const TAP = 5;
/** Milliseconds. A second tap on the same place within this time is a double click, and counts for nothing. */
const DOUBLE = 400;
/** How much a pixel of scrolling zooms, and how many a line of it counts for. A trackpad's pinch sends fewer. */
const WHEEL = 0.002,
  PINCH = 0.01,
  LINE = 30;

/** @param {Stage} stage @param {Tools} tools */
export function listenToPointers(stage, tools) {
  const { element, camera } = stage;
  /** @type {Map<number, Point>} */
  const down = new Map();
  /** `used` says that it has begun a gesture, which Escape may have dropped since.
   * @type {{place: Point, moved: boolean, idle: boolean, mark?: Mark, used: boolean} | undefined} */
  let press;
  /** @type {(() => void) | undefined} */
  let tap;
  /** @type {{place: Point, time: number} | undefined} */
  let lastTap;

  /** @param {MouseEvent} event @returns {Point} */
  const placeOf = ({ clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };

  element.onpointerdown = (event) => {
    const [{ session }, place] = [stage, placeOf(event)];
    if (!session || event.button > 1) return;
    element.setPointerCapture(event.pointerId);
    down.set(event.pointerId, place);
    stage.cursor = tap = undefined;
    tools.abandon();
    const isDouble =
      lastTap && event.timeStamp - lastTap.time < DOUBLE && distance(place, lastTap.place) < 2 * TAP;
    // A second finger, or the wheel's button, only moves the view.
    const idle = isDouble || down.size > 1 || event.button === 1 || !byId("menu").hidden;
    const mark = stage.marks.under(event); // With a brush in hand, only a number that is asked for takes a press.
    const used = !idle && !mark && tools.begin(session, camera.pixel(place));
    press = { place, moved: false, idle, mark, used };
    readOut(session, camera.pixel(place));
  };

  element.onpointermove = (event) => {
    const [{ session }, place, before] = [stage, placeOf(event), down.get(event.pointerId)];
    if (!session) return;
    if (!press || !before) return readOut(session, camera.pixel(place));
    if (!press.moved && distance(place, press.place) < TAP) return;
    down.set(event.pointerId, place);
    press.moved = true;
    const other = [...down.values()].find((each) => each !== place);
    if (other) {
      camera.pan((place[0] - before[0]) / 2, (place[1] - before[1]) / 2);
      camera.zoomBy(distance(place, other) / (distance(before, other) || 1), [
        (place[0] + other[0]) / 2,
        (place[1] + other[1]) / 2,
      ]);
      return;
    }
    const { mark } = press;
    if (!press.idle && !press.used && (mark?.kind === "start" || mark?.kind === "end")) {
      press.used = true;
      tools.drag(session, mark.kind, mark.at);
    }
    if (press.used) tools.gesture?.move(camera.pixel(place));
    else camera.pan(place[0] - before[0], place[1] - before[1]);
    readOut(session, camera.pixel(place));
  };

  element.onpointerup = element.onpointercancel = (event) => {
    const { session } = stage;
    if (!down.delete(event.pointerId) || down.size || !press || !session) return;
    const { used, moved, idle, mark, place } = press;
    press = undefined;
    lastTap = moved || !(used || session.missing) ? undefined : { place, time: event.timeStamp };
    if (event.type === "pointercancel") tools.abandon();
    else if (used) tools.finish();
    else if (!moved && !idle) tap = () => tools.tap(session, mark?.at ?? camera.pixel(place), mark);
  };

  // A tap acts on its click, which comes after the browser has moved the focus. A key on a mark clicks too.
  element.onclick = (event) => {
    const mark = stage.marks.under(event);
    if (tap) tap();
    else if (mark && stage.session && event.detail === 0) tools.tap(stage.session, mark.at, mark);
    tap = undefined;
  };

  element.onpointerleave = ({ pointerType }) => pointerType === "mouse" && readOut();

  // Despite `touch-action: none`, Chromium takes a fast drag for a fling, and spends the next tap on stopping it.
  element.addEventListener("touchmove", (event) => press?.moved && event.preventDefault(), {
    passive: false,
  });

  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? LINE : 1);
      camera.zoomBy(
        Math.exp(-pixels * (event.ctrlKey && Math.abs(pixels) < 50 ? PINCH : WHEEL)),
        placeOf(event),
      );
    },
    { passive: false },
  );
}
