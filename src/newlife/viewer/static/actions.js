// All that a button or a key can do, and the keys. A button names its action in `data-do`.

import { element } from "./text.js";

const KEYS = {
  Time: [
    [{ Enter: "toggle" }, "play or pause"],
    [{ Space: "step" }, "step"],
    [{ Backspace: "back" }, "step back"],
    [{ R: "reset" }, "reset"],
    [{ "+": "faster", "-": "slower" }, "faster, slower"],
    [{ I: "identify" }, "identify (Life)"],
    [{ O: "open", S: "save" }, "open, save"],
    [{ "?": "help" }, "this help"],
  ],
  View: [
    [{ "]": "zoomIn", "[": "zoomOut" }, "zoom in, out"],
    [{ F: "fit" }, "fit"],
    [{ T: "track" }, "keep Life in view"],
    [{ "←": "left", "→": "right" }, "pan sideways"],
    [{ "↑": "up", "↓": "down" }, "pan up, down"],
    [{ Shift: null }, "with those, by one site"],
    [{ G: "follow" }, "follow the cell"],
    [{ Esc: "deselect" }, "let it go"],
  ],
  Tools: [
    [{ M: "move" }, "move, and inspect a cell"],
    [{ D: "draw", E: "erase" }, "draw, erase"],
    [{ C: "place", X: "remove" }, "place, remove cells"],
    [{ ".": "useTool" }, "use it on the middle site"],
    [{ Z: "undo" }, "undo"],
  ],
};
const KEY_NAMES = {
  " ": "Space",
  "=": "+",
  _: "-",
  Escape: "Esc",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};
const PAN_PIXELS = 64;

function actionsOf(viewer) {
  const { find, camera } = viewer;
  const each = (names, make) => Object.fromEntries(names.map((name) => [name, () => make(name)]));
  const nudge = (dx, dy) => (event) => {
    const pixels = event.shiftKey ? camera.scale : PAN_PIXELS;
    viewer.pan(-dx * pixels, -dy * pixels);
    viewer.byKeyboard = true;
  };
  return {
    ...each(["step", "back", "reset", "undo", "run"], (type) => viewer.send({ type })),
    ...each(["move", "draw", "erase", "place", "remove"], (tool) => viewer.chooseTool(tool)),
    ...each(["open", "save", "help"], (name) => find(`${name}-dialog`).showModal()),
    ...each(["watch", "settings"], (name) => viewer.showPanel(name)),
    left: nudge(-1, 0),
    right: nudge(1, 0),
    up: nudge(0, -1),
    down: nudge(0, 1),
    toggle: () => viewer.playback.toggle(),
    faster: () => viewer.playback.shift(1),
    slower: () => viewer.playback.shift(-1),
    zoomIn: () => viewer.zoom(2),
    zoomOut: () => viewer.zoom(1 / 2),
    fit: () => viewer.fit(),
    track: () => viewer.steer("track"),
    follow: () => viewer.steer("follow"),
    deselect: () => viewer.send({ type: "select", id: null }),
    identify: () => viewer.figure.toggle(),
    useTool: () => {
      viewer.byKeyboard = true;
      viewer.useTool([camera.middle], 2 ** 30);
    },
    theme: () => {
      const { style } = find("app");
      const isDark = style.colorScheme
        ? style.colorScheme === "dark"
        : matchMedia("(prefers-color-scheme: dark)").matches;
      style.colorScheme = isDark ? "light" : "dark";
    },
    close: () => viewer.closeDialog(),
    chooseFile: () => find("file").click(),
    openPasted: () => viewer.files.openText(find("pasted").value),
    stampPasted: () => viewer.files.stampText(find("pasted").value),
  };
}

export function bindActions(viewer) {
  const app = viewer.find("app");
  const actions = actionsOf(viewer);
  const actionOfKey = Object.assign(
    {},
    ...Object.values(KEYS)
      .flat()
      .map(([keys]) => keys),
  );

  app.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    // After a click, Space should step, and not press that button again.
    if (button && event.detail && !button.closest("dialog"))
      viewer.find("stage").focus({ preventScroll: true });
    actions[button?.dataset.do]?.(event);
    viewer.redraw();
  });

  app.addEventListener("keydown", (event) => {
    // A notebook has keys of its own.
    event.stopPropagation();
    const key =
      KEY_NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !"Z[]".includes(key);
    const pressesButton = event.target.matches("button") && ["Enter", "Space"].includes(key);
    const slides = event.target.type === "range" && event.key.startsWith("Arrow");
    if (
      viewer.isTyping ||
      isShortcut ||
      pressesButton ||
      slides ||
      app.querySelector("dialog[open]")
    )
      return;
    if (!actionOfKey[key] || (event.metaKey && key !== "Z")) return;
    event.preventDefault();
    actions[actionOfKey[key]](event);
    viewer.redraw();
  });

  viewer.find("stage").addEventListener("keyup", ({ key }) => {
    if (key === "Tab") viewer.byKeyboard = true;
    viewer.redraw();
  });
  for (const button of app.querySelectorAll("button.icon")) {
    button.title = button.ariaLabel + (button.dataset.key ? ` (${button.dataset.key})` : "");
  }
  for (const [group, rows] of Object.entries(KEYS)) {
    const terms = rows.flatMap(([keys, about]) => [
      element("dt", {}, ...Object.keys(keys).map((key) => element("kbd", {}, key))),
      element("dd", {}, about),
    ]);
    viewer
      .find("keys")
      .append(element("div", {}, element("h3", {}, group), element("dl", {}, ...terms)));
  }
}
