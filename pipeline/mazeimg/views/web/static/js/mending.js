/** "Not right?": the remedies that fit this maze, and the other ways to read it. */

/** @import { Session } from "./session.js" */
/** @import { Tools } from "./tools.js" */
/** @import { Remedy } from "./words.js" */
import { button, byId } from "./dom.js";
import { remedyButton } from "./verdict.js";

export class Mending {
  /** @param {Tools} tools */
  constructor(tools) {
    this.tools = tools;
    button("not-right").onclick = () => {
      this.show(!this.open);
      tools.choose("move");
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
  }
}
