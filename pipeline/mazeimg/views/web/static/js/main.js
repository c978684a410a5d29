/** The page as a whole: its tabs, its theme, and the ways in for a maze. */

import { messageOf } from "./api.js";
import { all, button, byId, isTyping, sentence, tabs } from "./dom.js";
import { complain, copy } from "./feedback.js";
import * as maker from "./make.js";
import * as solver from "./solve.js";

const chooseTab = tabs(byId("tabs"), (panel) => panel === "make" && maker.show());
const dialog = byId("typing", HTMLDialogElement);
const grid = byId("grid", HTMLTextAreaElement);

/** @param {File} file @param {boolean} onDisk @param {(error: unknown) => void} [onRefusal] */
function open(file, onDisk, onRefusal) {
  dialog.close();
  byId("typing-error").hidden = true;
  chooseTab("solve");
  solver.open(file, onDisk, onRefusal);
}

/** Text that is no grid comes back in the editor, to be put right. @param {string} text */
function openText(text) {
  open(new File([text], "grid.txt"), false, (error) => {
    const textContent = `${sentence(messageOf(error))} A grid has one row a line, and rows of one length.`;
    Object.assign(byId("typing-error"), { textContent, hidden: false });
    grid.value = text;
    dialog.showModal();
  });
}

/** @param {string} id The file input. @param {string[]} buttons @param {(file: File) => void} take */
function picker(id, buttons, take) {
  const input = byId(id, HTMLInputElement);
  for (const each of buttons) button(each).onclick = () => input.click();
  input.onchange = () => {
    if (input.files?.[0]) take(input.files[0]);
    input.value = ""; // Else the same file can't be chosen twice.
  };
}

picker("file", ["pick", "another"], (file) => open(file, true));
picker("mask-file", ["pick-mask"], maker.setMask);

/** Take what was dropped or pasted. On the Make tab a picture is the outline.
 * @param {DataTransfer | null} data @param {boolean} onDisk */
function receive(data, onDisk) {
  const [file, text = ""] = [data?.files[0], data?.getData("text/plain")];
  if (file && !byId("make").hidden) maker.setMask(file);
  else if (file) open(file, onDisk);
  else if (/^\s*https?:\S+\s*$/.test(text))
    complain("that is an address, and mazeimg fetches nothing. Copy the picture itself, or save it first");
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
    fetch(`samples/${name}`).then(
      async (response) => open(new File([await response.blob()], name), false),
      () => complain("the server doesn't answer. Check that mazeimg serve still runs"),
    );
}

button("type").onclick = () => dialog.showModal();
button("retype").onclick = async () => {
  grid.value = (await solver.openFile()?.text()) ?? "";
  dialog.showModal();
};
button("typing-cancel").onclick = () => dialog.close();
button("typing-solve").onclick = () => openText(grid.value.trim() ? grid.value : grid.placeholder);
grid.onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) button("typing-solve").click();
};

button("home").onclick = () => {
  if (byId("make").hidden) solver.close();
  chooseTab("solve");
};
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
if (location.search) history.replaceState(null, "", location.pathname);
