// The viewer: it shows what Python sends and sends what the user asks. It knows no rules.
// HTML and CSS are the other files of this folder, which page.py adds.

import { bindActions } from "./actions.js";
import { Camera } from "./camera.js";
import { CellCard, CodePicker } from "./cells.js";
import { drawCodes, drawPopulation } from "./charts.js";
import { FigureCard } from "./figure.js";
import { Files } from "./files.js";
import { Playback } from "./playback.js";
import { Pointer } from "./pointer.js";
import { SettingsPanel } from "./settings.js";
import { Colors, Stage } from "./stage.js";
import { counted, setText } from "./text.js";

const MILLISECONDS_BEFORE_BUSY = 1500;
const MILLISECONDS_BETWEEN_CHARTS = 100;
const MILLISECONDS_FOR_A_TOAST = 12_000;
const FIRST_SCALE = 14;
const PICKING_PIXELS = 16;

export class Viewer {
  camera = new Camera();
  colors = new Colors();
  tool = "move";
  /** Whether the middle site is marked, for using a tool without a mouse. */
  byKeyboard = false;
  #universe = null;
  #frame = null;
  #bytes = null;
  /** What moves the camera: "fit" once, "track" the pattern, "follow" a cell, or nothing. */
  #steering = null;
  /** The camera is as `fit` left it, so a new size of stage fits again. */
  #fitted = false;
  #largestFit;
  #lastLook = "";
  #chartedAt = 0;
  #timers = {};
  #ending = new AbortController();

  /** `post(text, bytes)` carries a message to Python. */
  constructor(host, post, limits = {}) {
    const root = host.attachShadow({ mode: "open" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(CSS);
    Object.assign(root, { adoptedStyleSheets: [sheet], innerHTML: HTML });
    Object.assign(this, { root, post, limits, find: (id) => root.getElementById(id) });
    const canvas = this.find("stage");
    this.stage = new Stage(canvas, this.camera, this.colors);
    this.pointer = new Pointer(canvas, this);
    this.playback = new Playback(this);
    this.cellCard = new CellCard(this);
    this.picker = new CodePicker(this);
    this.figure = new FigureCard(this);
    this.settings = new SettingsPanel(this);
    this.files = new Files(this, this.#ending.signal);
    bindActions(this);
    this.chooseTool("move");
    this.find("toast").onclick = () => this.complain("");
    new ResizeObserver(
      ([
        {
          contentRect: { width, height },
        },
      ]) => {
        if (!width || !height) return;
        Object.assign(this.camera, { width, height });
        if (this.#fitted) this.fit(this.#largestFit);
        this.#chart();
        this.redraw();
      },
    ).observe(canvas);
  }

  get hasKeys() {
    return Boolean(this.root.activeElement);
  }

  get isTyping() {
    return Boolean(this.root.activeElement?.matches("input:not([type=range]), textarea, select"));
  }

  dispose() {
    this.#ending.abort();
  }

  send(message, bytes) {
    this.complain("");
    this.#expectFrame(true);
    this.post(JSON.stringify(message), bytes);
  }

  receive(message, bytes) {
    switch (message.type) {
      case "hello":
        this.colors.load(message);
        this.files.listExamples(message.examples);
        this.limits = { ...message.limits, ...this.limits };
        this.#lastLook = "";
        this.figure.clear();
        return this.setOffline("");
      case "universe":
        return this.#introduce(message);
      case "frame":
        [this.#frame, this.#bytes] = [message, bytes];
        this.#expectFrame(message.playing && message.time === "0");
        this.redraw();
        return this.playback.show(message);
      case "playback":
        return this.playback.show(message);
      case "accepted":
        return this.settings.accept(message.texts);
      case "figure":
        return this.figure.show(message);
      case "file":
        return this.files.download(message.name, bytes);
      case "error":
        this.#expectFrame(false);
        if (!this.settings.refuse(message.setting, message.problem)) this.complain(message.text);
    }
  }

  setOffline(reason) {
    this.#expectFrame(false);
    this.find("app").classList.toggle("offline", Boolean(reason));
    setText(this.find("offline"), reason);
  }

  complain(text) {
    setText(this.find("toast"), text);
    this.#later("toast", text && (() => this.complain("")), MILLISECONDS_FOR_A_TOAST);
  }

  closeDialog() {
    this.root.querySelector("dialog[open]")?.close();
  }

  showPanel(name) {
    for (const tab of this.root.querySelectorAll("[data-panel]")) {
      tab.ariaPressed = tab.dataset.do === name;
      this.find(tab.dataset.do).hidden = tab.dataset.do !== name;
    }
    this.#chart();
  }

  chooseTool(tool) {
    if (["place", "remove"].includes(tool) && !this.#universe?.neighbors) return;
    this.tool = this.find("app").dataset.using = tool;
    this.find("picker").hidden = tool !== "place";
    for (const button of this.root.querySelectorAll("[data-tool]"))
      button.ariaPressed = button.dataset.do === tool;
  }

  useTool(sites, reach = Math.ceil(PICKING_PIXELS / this.camera.scale)) {
    if (this.tool !== "move") {
      this.#fitted = false;
      this.send({
        type: "stroke",
        tool: this.tool,
        code: this.picker.code,
        sites: sites.map((site) => site.map(String)),
      });
    } else if (this.#universe?.neighbors) {
      this.send({ type: "pick", x: Number(sites[0][0]), y: Number(sites[0][1]), reach });
      this.showPanel("watch");
    }
  }

  pan(dx, dy) {
    [this.#steering, this.#fitted] = [null, false];
    this.camera.pan(dx, dy);
  }

  zoom(factor, ...pixel) {
    const following = this.#steering === "follow";
    [this.#steering, this.#fitted] = [following ? "follow" : null, false];
    this.camera.zoom(factor, ...(following ? [] : pixel));
  }

  /** On the plane, it waits for a frame that says where the pattern is. */
  fit(largest = 2 * FIRST_SCALE) {
    [this.#fitted, this.#largestFit] = [true, largest];
    if (this.camera.grid) this.camera.fit(this.camera.grid);
    if (this.#steering !== "track") this.#steering = this.camera.grid ? null : "fit";
    this.#lastLook = "";
  }

  steer(how) {
    const possible = how === "track" ? !this.camera.grid : this.#frame?.cell?.alive;
    this.#steering = possible && this.#steering !== how ? how : null;
    this.#fitted = false;
  }

  redraw() {
    this.#timers.drawing ??= requestAnimationFrame(() => {
      this.#timers.drawing = null;
      if (this.#universe) this.#draw();
    });
  }

  #introduce(universe) {
    const { find, camera } = this;
    const last = this.#universe;
    const isNew = universe.opening !== last?.opening;
    this.#universe = universe;
    find("app").dataset.model = universe.model;
    setText(find("title"), universe.title);
    setText(find("subtitle"), universe.subtitle);
    setText(find("comments"), universe.comments.join("\n").trim());
    find("about").hidden = !universe.comments.length;
    find("track").hidden = Boolean(universe.grid);
    this.settings.show(universe.settings, isNew);
    for (const part of universe.neighbors ? [this.cellCard, this.picker] : [])
      part.build(universe.neighbors);
    if (isNew) {
      this.figure.clear();
      this.chooseTool("move");
    }
    if (isNew || String(universe.grid) !== String(last.grid)) {
      [camera.grid, this.#steering, this.#frame] = [universe.grid, null, null];
      this.stage.clear();
      this.fit(FIRST_SCALE);
    }
    this.redraw();
  }

  #draw() {
    const { camera, find, pointer } = this;
    const [frame, bytes] = [this.#frame, this.#bytes];
    this.#bytes = null;
    if (bytes && frame) this.#steerBy(frame);
    // Asked for first, so that Python paints the next frame while this one is drawn.
    this.#look();
    if (bytes) this.post('{"type":"ready"}');
    if (bytes && frame) {
      this.stage.load(frame, bytes);
      this.#showNumbers(frame);
    }
    const cursor =
      this.byKeyboard && this.root.activeElement === find("stage") ? camera.middle : null;
    const strokeColor =
      { draw: "#f4f1e4", place: this.colors.ofCode(this.picker.code) }[this.tool] ?? "#ff667799";
    if (this.stage.draw({ stroke: pointer.stroke, strokeColor, cursor })) this.redraw();
    const site = cursor ?? (pointer.hover && camera.siteAt(...pointer.hover));
    setText(
      find("place"),
      site ? site.map((each) => counted(each).replaceAll(",", "")).join(", ") : "",
    );
    setText(find("scale"), camera.ratio);
    for (const how of ["track", "follow"]) find(how).ariaPressed = this.#steering === how;
  }

  #steerBy({ bounds, cell }) {
    if (this.#steering === "follow") {
      if (cell?.alive) this.camera.centreOn(cell.x, cell.y);
      else this.#steering = null;
    } else if (bounds && this.#steering === "fit") {
      this.camera.fit(bounds, this.#largestFit);
      this.#steering = null;
    } else if (bounds && this.#steering === "track" && !this.camera.shows(bounds)) {
      this.camera.fit(bounds, this.camera.scale);
    }
  }

  #look() {
    const [follow, bounds] = [
      this.#steering === "follow",
      ["fit", "track"].includes(this.#steering),
    ];
    const look = JSON.stringify({
      type: "look",
      ...this.camera.window(this.limits.side),
      follow,
      bounds,
    });
    if (look !== this.#lastLook) this.post((this.#lastLook = look));
  }

  #showNumbers(frame) {
    const { find } = this;
    const { limit } = this.#universe;
    this.cellCard.show(frame.cell);
    find("undo").ariaDisabled = !frame.canUndo;
    setText(find("announcement"), frame.announcement);
    setText(find("population"), counted(frame.population));
    setText(find("births"), frame.births === null ? "" : `${counted(frame.births)} born`);
    setText(
      find("share"),
      limit ? `${Math.floor((100 * frame.population) / limit)}% of the limit` : "",
    );
    if (frame.codes) setText(find("codes"), frame.codes.filter(Boolean).length);
    if (!frame.playing || performance.now() - this.#chartedAt > MILLISECONDS_BETWEEN_CHARTS)
      this.#chart();
  }

  #chart() {
    if (!this.#frame) return;
    this.#chartedAt = performance.now();
    drawPopulation(this.find("population-chart"), this.#frame.history, this.#universe.limit);
    if (this.#frame.codes) drawCodes(this.find("codes-chart"), this.#frame.codes, this.colors);
  }

  #expectFrame(expected) {
    const busy = this.find("busy");
    busy.hidden = true;
    this.#later("busy", expected && (() => (busy.hidden = false)), MILLISECONDS_BEFORE_BUSY);
  }

  #later(name, action, milliseconds) {
    clearTimeout(this.#timers[name]);
    if (action) this.#timers[name] = setTimeout(action, milliseconds);
  }
}
