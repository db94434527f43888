// A lesson's prose, as elements.

import { element, onSingleClick } from "../dom";
import { highlighted, withCode } from "../results/text";
import type { Passage } from "./outline";

/** With `run`, a sample is something to try, and a click runs it. */
export function passage({ kind, text }: Passage, run?: (code: string) => void): HTMLElement {
  switch (kind) {
    case "paragraph":
    case "suggestion":
      return element("p", { class: kind }, ...withCode(text));
    case "guess":
      return element("p", { class: "guess" }, element("strong", {}, "Guess first"), text);
    case "heading":
      return element("h3", {}, text);
    case "sample": {
      if (!run) {
        return element("p", { class: "sample" }, element("code", { class: "code" }, text));
      }
      const made = element("button", { type: "button", class: "card sample" }, highlighted(text));
      onSingleClick(made, () => run(text));
      return made;
    }
  }
}
