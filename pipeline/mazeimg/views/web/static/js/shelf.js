/** The mazes that are open, each with the user's work on it. The start page lists them. */

import { byId, make } from "./dom.js";
import { keep, kept } from "./memory.js";
import { Session } from "./session.js";

/** The server keeps twice as many, for all its pages. */
export const MOST = 8;

export class Shelf {
  /** The one that was looked at last comes first. @type {Session[]} */
  sessions = [];

  /** @param {(session: Session) => void} onChoice */
  constructor(onChoice) {
    this.onChoice = onChoice;
  }

  /** Bring back what was open before a reload, and keep it for the next. */
  async recover() {
    const tries = await Promise.allSettled((kept("shelf") ?? []).map(Session.recover));
    this.#set([
      ...this.sessions,
      ...tries.flatMap((each) => (each.status === "fulfilled" ? [each.value] : [])),
    ]);
    keep("shelf", () => this.sessions.map(({ saved }) => saved));
  }

  /** Put a session first. It takes the place of an untouched one of the same file. @param {Session} session */
  add(session) {
    const { name, size, lastModified } = session.upload.file;
    const isCopy = (/** @type {Session} */ { edited, onDisk, upload: { file } }) =>
      !edited && file.name === name && file.size === size && (!onDisk || file.lastModified === lastModified);
    this.#set([session, ...this.sessions.filter((each) => each !== session && !isCopy(each))].slice(0, MOST));
    session.upload.id().catch(() => {}); // So that it outlives a reload. Opening it will say what is wrong.
  }

  /** @param {Session | undefined} session */
  remove(session) {
    this.#set(this.sessions.filter((each) => each !== session));
  }

  /** @param {Session[]} sessions */
  #set(sessions) {
    for (const each of this.sessions) if (!sessions.includes(each)) each.upload.close();
    this.sessions = sessions;
    const items = sessions.map((session) => {
      const { name } = session.upload.file;
      const open = make(
        "button",
        { className: "name", onclick: () => this.onChoice(session) },
        `Go on with ${name}`,
      );
      const close = make("button", { className: "icon", ariaLabel: `Close ${name}` }, "✕");
      close.onclick = () => this.remove(session);
      return make("li", {}, open, close);
    });
    byId("shelf").replaceChildren(...items);
  }
}
