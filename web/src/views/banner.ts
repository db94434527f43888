// What stands above the work on a link.

import { button, element } from "../dom";
import type { Desk } from "../store/desk";
import type { ScriptPane } from "./script";

export function sharedBanner(original: string, desk: Desk, pane: ScriptPane): HTMLElement {
  const restore = button({ icon: "restart", text: "Show the original", class: "small" }, () => {
    pane.replace({ name: "original.tetro", text: original });
    void pane.run("page");
  });
  const changed = element("span", {}, "You have changed it.");
  pane.onChange = () => (changed.hidden = restore.hidden = desk.papers.script.text === original);
  pane.onChange();

  return element(
    "p",
    { class: "banner" },
    "This script came from a link.",
    changed,
    restore,
    element("a", { href: "#prompt" }, "Back to my work"),
  );
}
