/** The ends and the numbered candidates. They are buttons, so a keyboard reaches them. */

/** @import { Camera } from "./camera.js" */
/** @import { Session } from "./session.js" */
/** @import { Point, Role } from "./types.js" */
/** @typedef {{kind: Role | "via" | "spot", at: Point, label: string, title: string}} Mark */
import { byId, make } from "./dom.js";
import { distance } from "./geometry.js";

/** Screen pixels. A candidate this close to an end is hidden under it. */
const OVERLAP = 22;
/** More candidates than this would bury a route, so they show only while the ends are asked for. */
const FEW = 12;

export class Marks {
  /** Elements are kept from one answer to the next, so that the focus stays.
   * @type {Map<string, Mark & {element: HTMLButtonElement}>} */
  #shown = new Map();

  /** @param {Session} session */
  build(session) {
    /** @type {Map<string, Mark>} */
    const marks = new Map();
    for (const [kind, title] of /** @type {const} */ ([
      ["start", "Start"],
      ["end", "End"],
    ])) {
      const at = session.end(kind);
      if (at)
        marks.set(kind, {
          kind,
          at,
          label: title[0],
          title: `${title} at ${at}. Drag it, or use the arrow keys`,
        });
    }
    session.options.via?.forEach((at, index) =>
      marks.set(`via ${index}`, {
        kind: "via",
        at,
        label: "•",
        title: `Stop ${index + 1} at ${at}. Click to remove it`,
      }),
    );
    const spots = session.answer?.spots ?? [];
    const doubted = session.answer?.doubts?.some(({ kind }) => kind === "ends");
    spots.forEach(({ at, kind, spare }, index) => {
      if (!session.missing && (spots.length > FEW || (spare && !doubted))) return;
      const label = String(index + 1);
      marks.set(`spot ${label}`, { kind: "spot", at, label, title: `Candidate ${label}: ${kind} at ${at}` });
    });
    for (const [key, { element }] of this.#shown) {
      if (marks.has(key)) continue;
      if (element === document.activeElement) byId("stage").focus();
      element.remove();
      this.#shown.delete(key);
    }
    for (const [key, mark] of marks) {
      const element =
        this.#shown.get(key)?.element ??
        byId("marks").appendChild(make("button", { className: `mark ${mark.kind}` }));
      Object.assign(element, { textContent: mark.label, title: mark.title, ariaLabel: mark.title });
      element.classList.toggle("misplaced", String(session.answer?.misplaced) === String(mark.at));
      this.#shown.set(key, { ...mark, element });
    }
  }

  /** @param {Camera} camera @param {{role: Role, at: Point}} [dragged] */
  arrange(camera, dragged) {
    const ends = ["start", "end"]
      .flatMap((role) => this.#shown.get(role) ?? [])
      .map(({ at }) => camera.place(at));
    for (const { element, kind, at } of this.#shown.values()) {
      const place = camera.place(dragged?.role === kind ? dragged.at : at);
      const covered = kind === "spot" && ends.some((end) => distance(end, place) < OVERLAP);
      if (covered && element === document.activeElement) byId("stage").focus();
      element.hidden = covered;
      element.style.translate = `${place[0]}px ${place[1]}px`;
    }
  }

  /** The mark that an event is on. @param {Event} event */
  under({ target }) {
    return [...this.#shown.values()].find(({ element }) => element === target);
  }
}
