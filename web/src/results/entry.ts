// A run in a transcript: what was typed, and what it gave.

import { button, element } from "../dom";
import type { Script } from "../engine/types";
import type { Results } from "./results";
import { highlighted } from "./text";

export function entry(script: Script, results: Results, onCopy: () => void): HTMLElement {
  const copy = button({ icon: "edit", label: "Copy to the prompt", class: "quiet" }, onCopy);
  const heading = script.echo
    ? element("h2", { class: "unseen" }, "A run of the script")
    : element("div", { class: "typed" }, element("h2", {}, highlighted(script.text)), copy);
  return element("article", { class: "entry" }, heading, results.element);
}
