/** The page as a whole: its views and their history, its theme, and the ways in for a maze. */

import { Failure, request, Upload } from "./api.js";
import { all, button, byId, isTyping, notify, tabs } from "./dom.js";
import { complain, copy, toast } from "./feedback.js";
import * as maker from "./make.js";
import { keep, kept } from "./memory.js";
import { Session } from "./session.js";
import { MOST, Shelf } from "./shelf.js";
import * as solver from "./solve.js";
import { failure } from "./words.js";

const shelf = new Shelf((session) => open(session));
const chooseTab = tabs(byId("tabs"), (panel) =>
  go(panel === "make" ? "#make" : shelf.sessions.length ? "#solve" : ""),
);
const dialog = byId("typing", HTMLDialogElement);
const grid = byId("grid", HTMLTextAreaElement);
/** The session that is being opened. The one on show stays until it has succeeded. @type {Session | undefined} */
let opening;
/** The session whose text is in the editor. @type {Session | undefined} */
let retyped;

const hasMaze = () => shelf.sessions.some((session) => session === solver.shown());

/** Show the view that the address names: the start page, `#solve` or `#make`. */
function showView() {
  const isSolving = location.hash === "#solve" && hasMaze();
  chooseTab(location.hash === "#make" ? "make" : "solve");
  byId("welcome").hidden = isSolving;
  byId("workspace").hidden = !isSolving;
  if (location.hash === "#make") maker.show();
  if (location.hash === "#solve" && !isSolving && !opening && shelf.sessions.length) open(shelf.sessions[0]);
}

/** Go to a view, so that Back returns. @param {string} hash */
function go(hash) {
  if (hash !== location.hash) history.pushState(null, "", location.pathname + hash);
  showView();
  scrollTo(0, 0);
}

/** Returns whether it opened. @param {Session} session @param {(error: unknown) => void} [onRefusal] */
async function open(session, onRefusal = (error) => refuse(session.upload.file, error)) {
  dialog.close();
  if (opening && !shelf.sessions.includes(opening)) opening.upload.close();
  opening = session;
  try {
    await session.open(session.frame);
  } catch (error) {
    if (!shelf.sessions.includes(session)) session.upload.close();
    if (session !== opening) return false;
    opening = undefined;
    onRefusal(error);
    return false;
  }
  if (session !== opening) return false;
  opening = undefined;
  byId("refused").hidden = byId("typing-error").hidden = true;
  shelf.add(session);
  solver.show(session);
  go("#solve");
  return true;
}

/** @param {File} file @param {unknown} error */
function refuse({ name }, error) {
  let { title, text } = failure(error);
  if (error instanceof Failure && error.kind === "refused")
    [title, text] = [`${name} didn't open`, `${text} Try a photo or a screenshot of the maze.`];
  if (byId("welcome").checkVisibility()) notify("refused", { title, text });
  else toast(`${title}. ${text}`);
}

/** Open the first file, and put the others on the shelf. @param {File[]} files @param {boolean} onDisk */
async function openFiles(files, onDisk) {
  const [first, ...others] = files.slice(0, MOST).map((file) => new Session(new Upload(file), onDisk));
  for (const session of others.toReversed()) shelf.add(session);
  if (!(await open(first)) || !others.length) return;
  const which =
    files.length > MOST ? `${others.length} more of the ${files.length} files` : "The other files";
  toast(`${which} wait on the start page. The logo takes you there.`);
}

/** Text that is no grid comes back in the editor, to be put right. @param {string} text @param {Session} [old] */
async function openText(text, old) {
  const opened = await open(new Session(new Upload(new File([text], "grid.txt")), false), (error) => {
    notify("typing-error", failure(error));
    grid.value = text;
    dialog.showModal();
  });
  if (opened) shelf.remove(old);
}

/** @param {string} id The file input. @param {string[]} buttons @param {(files: File[]) => void} take */
function picker(id, buttons, take) {
  const input = byId(id, HTMLInputElement);
  for (const each of buttons) button(each).onclick = () => input.click();
  input.onchange = () => {
    if (input.files?.length) take([...input.files]);
    input.value = ""; // Else the same file can't be chosen twice.
  };
}

picker("file", ["pick", "another"], (files) => openFiles(files, true));
picker("mask-file", ["pick-mask"], takeMask);

/** @param {File[]} files */
function takeMask([file, ...others]) {
  maker.setMask(file);
  if (others.length) toast(`An outline is one picture, so ${file.name} was taken.`);
}

/** Take what was dropped or pasted. On the Make tab a picture is the outline.
 * @param {DataTransfer | null} data @param {boolean} onDisk */
function receive(data, onDisk) {
  const [files, text = ""] = [[...(data?.files ?? [])], data?.getData("text/plain")];
  if (files.length && !byId("make").hidden) takeMask(files);
  else if (files.length) openFiles(files, onDisk);
  else if (/^\s*https?:\S+\s*$/.test(text))
    toast("That is an address, and mazeimg fetches nothing. Copy the picture itself, or save it first.");
  else if (text.trim()) openText(text);
}

document.onpaste = (event) => {
  if (!isTyping(event) || event.clipboardData?.files.length) receive(event.clipboardData, false);
};
document.ondragover = (event) => {
  if (isTyping(event) && !event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  byId("veil").hidden = false;
};
document.ondragleave = ({ relatedTarget }) => relatedTarget || (byId("veil").hidden = true);
document.ondrop = (event) => {
  byId("veil").hidden = true;
  if (isTyping(event) && !event.dataTransfer?.files.length) return;
  event.preventDefault();
  receive(event.dataTransfer, true);
};

for (const each of all("[data-sample]")) {
  const name = each.dataset.sample ?? "";
  each.onclick = () =>
    request(`samples/${name}`).then(
      async (response) => openFiles([new File([await response.blob()], name)], false),
      complain,
    );
}

button("type").onclick = () => {
  retyped = undefined;
  dialog.showModal();
};
button("retype").onclick = async () => {
  retyped = solver.shown();
  grid.value = (await retyped?.upload.file.text()) ?? "";
  dialog.showModal();
};
button("typing-cancel").onclick = () => dialog.close();
button("typing-solve").onclick = () => openText(grid.value.trim() ? grid.value : grid.placeholder, retyped);
grid.onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) button("typing-solve").click();
};

button("home").onclick = () => go("");
onpopstate = showView;
for (const each of all("[data-copy]")) each.onclick = () => copy(byId(each.dataset.copy ?? ""));
document.onsubmit = (event) => event.preventDefault();

const root = document.documentElement;
button("theme").onclick = () => {
  const dark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.dataset.theme = dark ? "light" : "dark"));
};
root.dataset.theme = localStorage.getItem("theme") ?? "";

// The server has put the token in a cookie, so it needn't stay on show.
if (location.search) history.replaceState(null, "", location.pathname + location.hash);

grid.value = kept("grid") ?? "";
keep("grid", () => grid.value);
await Promise.all([shelf.recover(), maker.recover()]);
showView();
