/** The Solve tab: it opens a picture, and keeps the stage and the panel in step with its session. */

import { messageOf } from "./api.js";
import { all, button, byId, fill, read, save, sentence, tabs } from "./dom.js";
import { complain, download } from "./feedback.js";
import { Hidden } from "./hidden.js";
import { listenToKeys } from "./keys.js";
import { listenToPointers } from "./pointing.js";
import { readOut } from "./readout.js";
import { Session } from "./session.js";
import { Stage } from "./stage.js";
import { Tools } from "./tools.js";
import { showVerdict } from "./verdict.js";

const ROLES = /** @type {const} */ (["start", "end"]);
const ZOOM_STEP = 2;

const stage = new Stage();
const tools = new Tools(stage);
const hidden = new Hidden(showCommand);
const endsForm = byId("ends", HTMLFormElement);
const optionsForm = byId("options", HTMLFormElement);
const choosePart = tabs(byId("parts"), () => refresh());
/** The session that is being opened. The one on show stays until it has succeeded. @type {Session | undefined} */
let opening;

/** The file on show. */
export const openFile = () => stage.session?.upload.file;

/** @param {File} file @param {boolean} onDisk @param {(error: unknown) => void} [onRefusal] */
export async function open(file, onDisk, onRefusal = refuse) {
  opening?.upload.close();
  const session = (opening = new Session(file, onDisk, () => session === stage.session && refresh()));
  try {
    await session.open(0);
  } catch (error) {
    session.upload.close();
    if (session === opening) onRefusal(error);
    return;
  }
  if (session !== opening) return;
  opening = undefined;
  close();
  byId("welcome").hidden = true;
  byId("workspace").hidden = false;
  scrollTo(0, 0);
  stage.show(session);
  tools.choose("move");
  choosePart("part-route");
  await session.solve();
}

/** @param {unknown} error */
function refuse(error) {
  if (stage.session) return complain(error);
  const [title, text] = all("*", byId("refused"));
  title.textContent = "That didn't open. Try another file, or a screenshot of the maze.";
  text.textContent = sentence(messageOf(error));
  byId("refused").hidden = false;
}

/** Go back to the welcome. */
export function close() {
  stage.session?.upload.close();
  stage.session = undefined;
  readOut();
  byId("refused").hidden = byId("workspace").hidden = true;
  byId("welcome").hidden = false;
}

/** @param {number} by */
async function turnPage(by) {
  const { session } = stage;
  if (!session) return;
  try {
    await session.open(session.frame + by);
  } catch (error) {
    return complain(error);
  }
  if (session !== stage.session) return;
  stage.show(session);
  refresh();
  await session.solve();
}

function showCommand() {
  byId("command").textContent = (hidden.open && hidden.command) || (stage.session?.answer?.command ?? "");
}

function refresh() {
  const { session } = stage;
  if (!session) return;
  const { facts, frame, options, answer, upload } = session;
  byId("file-name").textContent = byId("file-name").title = upload.file.name;
  byId("file-facts").textContent = `${facts.size.join(" × ")} · ${facts.typed ? "typed grid" : facts.format}`;
  byId("retype").hidden = byId("wall-symbols").hidden = !facts.typed;
  byId("original").hidden = session.onDisk;
  byId("reset").hidden = !session.edited;
  byId("pages").hidden = facts.frames < 2;
  byId("page-number").textContent = `Page ${frame + 1} of ${facts.frames}`;
  button("previous").disabled = frame === 0;
  button("next").disabled = frame === facts.frames - 1;
  button("undo").disabled = !session.canStep(-1);
  button("redo").disabled = !session.canStep(1);
  button("swap").disabled = !ROLES.every((role) => session.end(role));
  byId("downloads", HTMLFieldSetElement).disabled = answer?.status !== "solved";
  if (options !== filled) [endsForm, optionsForm].forEach((form) => fill(form, options));
  filled = options;
  for (const role of ROLES) endsForm[role].placeholder = String(answer?.[role] ?? "x,y or top");
  stage.refresh();
  tools.refresh();
  hidden.refresh(session);
  showVerdict(session, stage, tools);
  showCommand();
}

/** The options that the forms show. An answer that comes while the user types must not undo that. @type {object} */
let filled;

listenToPointers(stage, tools);
listenToKeys(stage, tools);
addEventListener("pagehide", () => stage.session?.upload.release());

button("undo").onclick = () => stage.session?.step(-1);
button("redo").onclick = () => stage.session?.step(1);
button("reset").onclick = () => stage.session?.reset();
button("previous").onclick = () => turnPage(-1);
button("next").onclick = () => turnPage(1);
button("zoom-in").onclick = () =>
  stage.camera.zoomBy(ZOOM_STEP, stage.cursor && stage.camera.place(stage.cursor));
button("zoom-out").onclick = () =>
  stage.camera.zoomBy(1 / ZOOM_STEP, stage.cursor && stage.camera.place(stage.cursor));
button("fit").onclick = () => stage.camera.fit();
button("swap").onclick = () =>
  stage.session?.change({ start: stage.session.end("end"), end: stage.session.end("start") });
button("original").onclick = () =>
  stage.session && save(stage.session.upload.file, stage.session.upload.file.name);

optionsForm.onchange = () => stage.session?.change(read(optionsForm));
endsForm.onchange = ({ target }) => {
  const { name, value } = /** @type {HTMLInputElement} */ (target);
  const point = value
    .match(/^\s*(\d+)\s*[,\s]\s*(\d+)\s*$/)
    ?.slice(1)
    .map(Number);
  stage.session?.change(
    point ? { ...stage.session.pinned, [name]: point } : { [name]: value.trim() || undefined },
  );
};

for (const each of all("[data-kind]")) {
  each.onclick = () => {
    const { session } = stage;
    const kind = each.dataset.kind === "csv" ? byId("path-kind", HTMLSelectElement).value : each.dataset.kind;
    const style = byId("moves-style", HTMLSelectElement).value;
    if (session)
      download((signal) =>
        session.upload.call("download", { options: session.options, kind, style }, signal),
      );
  };
}
