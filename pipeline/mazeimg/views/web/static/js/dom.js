/** Finding and making elements. Text is only ever set as text. */

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_kind] The element's class, for the type checker.
 * @returns {T}
 */
export function byId(id, _kind) {
  return /** @type {any} */ (document.getElementById(id));
}

/** @param {string} id */
export const button = (id) => byId(id, HTMLButtonElement);

/** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement[]} */
export const all = (selector, within = document) =>
  /** @type {any} */ ([...within.querySelectorAll(selector)]);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {HTMLFormElement} form @returns {HTMLInputElement[]} */
const fields = (form) => /** @type {any} */ (all("[name]", form));

/** What a form says. Empty fields, and boxes and colours that are as they began, are left out.
 * @param {HTMLFormElement} form */
export function read(form) {
  /** @type {Record<string, any>} */
  const values = {};
  for (const field of fields(form)) {
    const { name, type, value, checked, dataset } = field;
    if (type === "checkbox") values[name] = checked || undefined;
    else if (type === "radio" && !checked) continue;
    else if (value === "" && !("keepEmpty" in dataset)) values[name] = undefined;
    else if ((type === "color" || "keepEmpty" in dataset) && value === field.defaultValue)
      values[name] = undefined;
    else values[name] = type === "number" || "number" in dataset ? Number(value) : value;
  }
  return values;
}

/** @param {HTMLFormElement} form @param {Record<string, any>} values */
export function fill(form, values) {
  for (const field of fields(form)) {
    if (field.type === "checkbox") field.checked = Boolean(values[field.name]);
    else if (field.type === "radio") field.checked = field.value === (values[field.name] ?? "");
    else if (field instanceof HTMLSelectElement && values[field.name] == null) field.selectedIndex = 0;
    else field.value = String(values[field.name] ?? field.defaultValue);
  }
}

/** Make a list of tabs work, by click and by arrow key. `onChoice` hears of the user's choices.
 * @param {HTMLElement} list @param {(panel: string) => void} onChoice
 * @returns {(panel: string) => void} Chooses a tab. */
export function tabs(list, onChoice) {
  const each = all("[role=tab]", list);
  const panelOf = (/** @type {HTMLElement} */ tab) => tab.getAttribute("aria-controls") ?? "";
  const choose = (/** @type {string} */ panel) => {
    for (const tab of each) {
      const chosen = panelOf(tab) === panel;
      tab.setAttribute("aria-selected", String(chosen));
      tab.tabIndex = chosen ? 0 : -1;
      byId(panelOf(tab)).hidden = !chosen;
    }
  };
  each.forEach((tab, index) => {
    tab.tabIndex = index ? -1 : 0;
    tab.onclick = () => {
      choose(panelOf(tab));
      onChoice(panelOf(tab));
    };
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      const next = each[(index + step + each.length) % each.length];
      next.focus();
      next.click();
    };
  });
  return choose;
}

/** Whether an event's target takes text, so that keys and pasting are its own. @param {Event} event */
export const isTyping = ({ target }) =>
  target instanceof Element &&
  target.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range])");

/** Fill a notice, or with no words hide it. @param {string} id @param {{title: string, text: string}} [words] */
export function notify(id, words) {
  const [title, text] = byId(id).children;
  [title.textContent, text.textContent] = [words?.title ?? "", words?.text ?? ""];
  byId(id).hidden = !words;
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** Hand a file to the browser's downloads. @param {Blob} blob @param {string} name */
export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A small picture of the server's. @param {string} png In base64. */
export function smallPicture(png) {
  const picture = make("img", {
    alt: "",
    src: URL.createObjectURL(new Blob([fromBase64(png)], { type: "image/png" })),
  });
  picture.onload = () => URL.revokeObjectURL(picture.src);
  return picture;
}

/** @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
