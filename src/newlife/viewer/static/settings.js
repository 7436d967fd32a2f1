// The settings panel. Python describes each field and checks what is typed.

import { element } from "./text.js";

const RUN_SETTINGS = ["steps", "until"];

export class SettingsPanel {
  #fields = new Map();
  /** Typed, but not accepted yet. They go together, since some are right only together. */
  #pending = {};

  constructor(viewer) {
    this.viewer = viewer;
  }

  show(settings, isNewUniverse) {
    if (isNewUniverse) this.#build(settings);
    for (const { name, text } of settings) {
      const field = this.#fields.get(name);
      const isBeingTyped = field.input.matches(":focus") && field.typing;
      field.text = text;
      if (!(name in this.#pending) && !isBeingTyped) field.input.value = text;
    }
  }

  accept(texts) {
    for (const [name, text] of Object.entries(texts)) {
      if (this.#pending[name] === text) delete this.#pending[name];
    }
    this.#blame(null);
  }

  /** Returns whether there is a field to show the problem at. */
  refuse(setting, problem) {
    this.#blame(setting, problem);
    this.#fields.get(setting)?.problem.scrollIntoView({ block: "nearest" });
    return this.#fields.has(setting) && !this.viewer.find("settings").hidden;
  }

  #blame(setting, text) {
    for (const [name, { input, problem }] of this.#fields) {
      input.ariaInvalid = name === setting;
      problem.textContent = name === setting ? text : "";
    }
  }

  #build(settings) {
    const { find } = this.viewer;
    const focused = [...this.#fields].find(([, { input }]) => input.matches(":focus"));
    this.#fields.clear();
    this.#pending = {};
    for (const group of ["start", "live", "run"]) find(`${group}-settings`).replaceChildren();
    for (const setting of settings) {
      const group = RUN_SETTINGS.includes(setting.name) ? "run" : setting.live ? "live" : "start";
      find(`${group}-settings`).append(this.#row(setting));
    }
    this.#fields.get(focused?.[0])?.input.focus();
  }

  #row({ name, help, choices, text }) {
    const id = `setting-${name}`;
    const input = choices.length
      ? element(
          "select",
          { id },
          ...[...new Set([...choices, text])].map((each) => new Option(each)),
        )
      : element(name === "field" ? "textarea" : "input", {
          id,
          placeholder: "default",
          spellcheck: false,
          autocapitalize: "off",
        });
    if (name === "field") {
      // The page can name no file.
      help = "Instead of density: an RLE, or rows of 0 and 1. For a file, use Open.";
      Object.assign(input, { rows: 3, placeholder: "" });
    }
    const problem = element("p", { id: `${id}-problem`, className: "problem", role: "alert" });
    const note = element("p", { id: `${id}-help`, className: "note" }, help);
    const field = { input, problem, text, typing: false };
    input.setAttribute("aria-describedby", `${problem.id} ${note.id}`);
    input.oninput = () => (field.typing = true);
    input.onchange = () => this.#submit(name, field);
    input.onkeydown = ({ key }) => {
      if (key !== "Escape") return;
      input.value = field.text;
      this.#submit(name, field);
    };
    this.#fields.set(name, field);
    return element(
      "div",
      { className: "setting" },
      element("label", { htmlFor: id }, name),
      input,
      problem,
      note,
    );
  }

  #submit(name, field) {
    field.typing = false;
    if (name === "model") this.#pending = {};
    if (field.input.value === field.text) delete this.#pending[name];
    else this.#pending[name] = field.input.value;
    if (Object.keys(this.#pending).length)
      this.viewer.send({ type: "settings", texts: this.#pending });
    else this.#blame(null);
  }
}
