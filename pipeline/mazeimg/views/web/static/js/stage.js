/** The picture on the screen, with all that lies over it. */

/** @import { Session } from "./session.js" */
/** @import { Answer, Box, Point, Role, Stroke } from "./types.js" */
import { coalesced } from "./api.js";
import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { waiting } from "./feedback.js";
import { Layer } from "./layer.js";
import { Marks } from "./marks.js";
import * as painting from "./painting.js";
import { Player } from "./player.js";
import { worries } from "./words.js";

/** Milliseconds without a move, after which the part in sight is fetched. */
const SETTLED = 120;
/** Black lines and white ones both show on it, where a picture is transparent. */
const PAPER = "#dfe1e8";

/**
 * @typedef {object} Draft What a gesture shows before it is done.
 * @property {Stroke[]} [strokes] All of them, as they would be.
 * @property {Box} [crop]
 * @property {{role: Role, at: Point}} [pin]
 * @property {Answer["line"]} [line]
 */

export class Stage {
  /** @type {Session | undefined} */ session;
  /** @type {Draft} */ draft = {};
  /** The keyboard's place. @type {Point | undefined} */
  cursor;
  element = byId("stage");
  camera = new Camera(() => this.#moved());
  marks = new Marks();
  player = new Player(this);
  #canvas = byId("canvas", HTMLCanvasElement);
  #walls = byId("walls", HTMLInputElement);
  /** What the ends reach, and the walls. @type {Layer[]} */
  #overlays = [];
  #frame = 0;
  #timer = 0;

  constructor() {
    this.#walls.onchange = () => this.refresh();
    new ResizeObserver(() => this.#measure()).observe(this.element);
  }

  #measure() {
    if (!this.element.clientWidth) return;
    this.camera.screen = [this.element.clientWidth, this.element.clientHeight];
    if (this.camera.fitted) this.camera.fit();
    else this.camera.pan(0, 0);
  }

  /** Begin on a picture or a page. @param {Session} session */
  show(session) {
    Object.assign(this, { session, draft: {}, cursor: undefined });
    Object.assign(this.camera, { picture: session.facts.size, subject: session.region, fitted: true });
    this.#overlays = [];
    this.#measure();
  }

  /** Follow a change of the session. */
  refresh() {
    if (this.session && String(this.session.facts.size) !== String(this.camera.picture))
      this.show(this.session);
    if (this.session) this.marks.build(this.session);
    this.player.refresh();
    this.repaint();
    this.#fetch();
  }

  #moved() {
    byId("zoom").textContent = `${Math.round(this.camera.zoom * 100)}%`;
    byId("menu").hidden = true;
    this.repaint();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#fetch, SETTLED);
  }

  #fetch = coalesced(async () => {
    const { session } = this;
    if (!session?.current) return; // The route comes first.
    const { answer, answered, upload, facts } = session;
    const wanted = { reach: answer?.status === "no_path", walls: this.#walls.checked && answer?.reading };
    await waiting("Drawing the picture", async (signal) => {
      const loading = Object.entries(wanted)
        .filter(([, isWanted]) => isWanted)
        .map(([kind]) => {
          const kept = this.#overlays.find((layer) => layer.kind === kind && layer.options === answered);
          return kept ?? new Layer(upload, kind, answered, facts.size).load(signal).catch(() => []);
        });
      const overlays = (await Promise.all(loading)).flat();
      if (session.answered === answered && session === this.session) this.#overlays = overlays;
      this.repaint();
      // If these fail the coarse picture stays, and the next solve says what is wrong.
      await Promise.allSettled(
        [session.picture, ...this.#overlays, this.player].map((each) => each?.sharpen(this.camera)),
      );
    });
    this.repaint();
  });

  repaint() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.session) this.#paint(this.session);
    });
  }

  /** @param {Session} session */
  #paint(session) {
    const { camera, draft, player } = this;
    const { answer, options } = session;
    const [width, height] = camera.screen.map((side) => Math.round(side * devicePixelRatio));
    if (this.#canvas.width !== width || this.#canvas.height !== height)
      Object.assign(this.#canvas, { width, height });
    const pen = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.transform(camera.zoom, 0, 0, camera.zoom, ...camera.corner);
    Object.assign(pen, { lineCap: "round", lineJoin: "round", fillStyle: PAPER });

    pen.save();
    pen.rect(0, 0, ...camera.picture);
    pen.fill();
    pen.clip();
    session.picture?.draw(pen, camera);
    for (const overlay of this.#overlays) overlay.draw(pen, camera);
    player.draw(pen, camera);
    painting.strokes(pen, camera, draft.strokes ?? options.strokes ?? [], answer?.brush);
    pen.restore();

    const [line, crop, [left, top] = [0, 0]] = [
      draft.line ?? answer?.line,
      draft.crop ?? options.crop,
      session.answered.crop,
    ];
    if (crop) painting.crop(pen, camera, crop);
    pen.globalAlpha = draft.line || (session.current && !draft.pin) ? 1 : 0.35; // An outdated route is faint.
    if (line && !player.searching) painting.route(pen, camera, line);
    pen.globalAlpha = 1;
    if (answer?.symbols) painting.symbols(pen, camera, answer.symbols, [left, top]);
    if (answer) painting.doubts(pen, camera, worries(answer), answer.ring);
    if (this.cursor) painting.cursor(pen, camera, this.cursor);
    this.marks.arrange(camera, draft.pin);
  }
}
