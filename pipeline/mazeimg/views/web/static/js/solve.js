/** The Solve tab: it opens a picture, and keeps the stage and the panel in step with its session. */

/** @import { Session } from "./session.js" */
/** @import { Answer, Options } from "./types.js" */
import { coalesced } from "./api.js";
import { all, button, byId, fill, read, save, tabs } from "./dom.js";
import { complain } from "./feedback.js";
import { whole } from "./geometry.js";
import { Hidden } from "./hidden.js";
import { listenToKeys } from "./keys.js";
import { keep, kept } from "./memory.js";
import { Mending } from "./mending.js";
import { buildOptions } from "./options.js";
import { listenToPointers } from "./pointing.js";
import { readOut } from "./readout.js";
import { Route } from "./route.js";
import { Stage } from "./stage.js";
import { Tools } from "./tools.js";
import { showVerdict } from "./verdict.js";
import { worries } from "./words.js";

const ZOOM_STEP = 2;

const stage = new Stage();
const tools = new Tools(stage, () => {
  if (tools.tool !== "move") mending.show(true);
  refresh();
});
const mending = new Mending(tools);
const route = new Route(stage);
const hidden = new Hidden(showCommand);
const optionsForm = byId("options", HTMLFormElement);
const choosePart = tabs(byId("parts"), () => refresh());

/** What `refresh` last saw, by which it tells what has changed.
 * @type {{options?: Options, answer?: Answer, asking?: boolean}} */
let seen = {};
/** The page that the user has turned to, which may still be opening. */
let wantedFrame = 0;

/** The session on show. */
export const shown = () => stage.session;

/** Put a session on the stage. Its page must be open. @param {Session} session */
export function show(session) {
  [seen, wantedFrame] = [{}, session.frame];
  session.onChange = () => session === stage.session && refresh();
  buildOptions(session.facts.options);
  stage.show(session);
  readOut();
  mending.show(session.edited);
  tools.choose("move");
  session.solve();
}

const openWantedPage = coalesced(async () => {
  const [{ session }, frame] = [stage, wantedFrame];
  if (!session || frame === session.frame) return;
  try {
    await session.open(frame);
  } catch (error) {
    wantedFrame = session.frame;
    refresh();
    return complain(error);
  }
  if (session === stage.session && frame === wantedFrame) show(session);
});

/** @param {number} by */
function turnPage(by) {
  wantedFrame += by;
  refresh();
  openWantedPage();
}

function showCommand() {
  byId("command").textContent = (hidden.open && hidden.command) || (stage.session?.answer?.command ?? "");
}

/** What is worth the screen: the crop, or else a maze that there is no doubt about. @param {Session} session */
function subjectOf({ options, answer, region }) {
  const isSure = answer?.status === "solved" && !worries(answer).length;
  return options.crop ?? ((isSure && answer.bounds) || region);
}

/** Whether another reading, or the legend, is the likeliest remedy. @param {Session} session */
const isMisread = ({ answer, facts }) =>
  !facts.typed &&
  (answer?.status === "no_path" ||
    Boolean(answer?.doubts?.some(({ kind }) => ["polarity", "symbols"].includes(kind))));

function refresh() {
  const { session, camera } = stage;
  if (!session) return;
  const [{ facts, options, answer, upload }, before] = [session, seen];
  seen = { options, answer, asking: Boolean(session.missing) };
  if (seen.asking && !before.asking && tools.tool !== "move") tools.choose("move");
  const isFirstAnswer = answer && !before.answer && camera.fitted && tools.tool === "move";
  if (isFirstAnswer || String(options.crop) !== String(before.options?.crop)) camera.fit(subjectOf(session));
  if (answer !== before.answer && isMisread(session)) mending.show(true);
  if (options !== before.options) fill(optionsForm, options); // A mere answer must not undo what is being typed.

  byId("file-name").textContent = byId("file-name").title = upload.file.name;
  byId("retype").hidden = !facts.typed;
  byId("original").hidden = session.onDisk;
  byId("pages").hidden = facts.frames < 2;
  byId("page-number").textContent = `Page ${wantedFrame + 1} of ${facts.frames}`;
  button("previous").disabled = wantedFrame === 0;
  button("next").disabled = wantedFrame === facts.frames - 1;
  button("undo").disabled = !session.canStep(-1);
  button("redo").disabled = !session.canStep(1);
  stage.refresh();
  tools.refresh();
  showVerdict(session, tools);
  for (const part of [mending, route, hidden]) part.refresh(session);
  showCommand();
}

/** @param {number} factor */
const zoom = (factor) => stage.camera.zoomBy(factor, stage.cursor && stage.camera.place(stage.cursor));

listenToPointers(stage, tools);
listenToKeys(stage, tools);
if (kept("part")) choosePart(kept("part"));
keep("part", () => all("#parts [aria-selected=true]")[0]?.getAttribute("aria-controls"));

button("undo").onclick = () => stage.session?.step(-1);
button("redo").onclick = () => stage.session?.step(1);
button("previous").onclick = () => turnPage(-1);
button("next").onclick = () => turnPage(1);
button("zoom-in").onclick = () => zoom(ZOOM_STEP);
button("zoom-out").onclick = () => zoom(1 / ZOOM_STEP);
button("fit").onclick = () => {
  const { session, camera } = stage;
  const maze = session && subjectOf(session);
  camera.fit(camera.fitted && String(camera.subject) === String(maze) ? whole(camera.picture) : maze);
};
button("original").onclick = () =>
  stage.session && save(stage.session.upload.file, stage.session.upload.file.name);
optionsForm.onchange = () => stage.session?.change(read(optionsForm));
