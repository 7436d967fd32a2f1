// The Identify button and its answer.

import { counted, element } from "./text.js";

export class FigureCard {
  #waiting = false;

  constructor(viewer) {
    this.viewer = viewer;
  }

  toggle() {
    this.viewer.showPanel("watch");
    this.viewer.send({ type: this.#waiting ? "cancel" : "identify" });
    if (this.#waiting) this.clear();
    else this.#fill(true, this.#note("Watching a copy evolve…"));
  }

  clear() {
    this.#fill(
      false,
      this.#note("Is it a still life, an oscillator, a spaceship, a gun, or a long-lived mess?"),
    );
  }

  /** The answer is a class with its evidence, or else a `problem`. */
  show({ label, facts, evidence, objects, time, problem }) {
    if (problem) return this.#fill(false, element("p", { className: "problem" }, problem));
    const census = objects.flatMap(([name, count]) => [
      element("dt", {}, counted(count)),
      element("dd", {}, name),
    ]);
    const since = time === "0" ? "" : ` Generations count from time ${counted(time)}.`;
    const parts = [
      element("strong", {}, label),
      element("p", {}, facts),
      this.#note(evidence + since),
    ];
    this.#fill(false, ...parts, element("dl", {}, ...census));
  }

  #note(text) {
    return element("p", { className: "note" }, text);
  }

  #fill(waiting, ...nodes) {
    this.#waiting = waiting;
    this.viewer.find("identify").textContent = waiting ? "Cancel" : "Identify";
    this.viewer.find("figure").replaceChildren(...nodes);
  }
}
