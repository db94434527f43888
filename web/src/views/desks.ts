// The work that other tabs have left.

import { button, element } from "../dom";
import type { Desk, Label } from "../store/desk";

export async function otherDesks(desk: Desk): Promise<HTMLElement[]> {
  const row = ([id, { changed, excerpt }]: [string, Label]) => {
    const time = new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const discard = () => {
      if (confirm(`Delete the script, session and results of ${time}?`)) {
        void desk.discardOther(id);
        made.remove();
      }
    };
    const made = element(
      "li",
      {},
      element("code", {}, excerpt),
      element("span", { class: "faint" }, time),
      button({ icon: "open", label: `Open the work of ${time}`, class: "quiet" }, () => {
        desk.switchTo(id);
      }),
      button({ icon: "close", label: `Delete the work of ${time}`, class: "quiet" }, discard),
    );
    return made;
  };

  const rows = (await desk.others()).map(row);
  if (rows.length === 0) {
    return [];
  }
  return [
    element("h3", {}, "Work from other tabs"),
    element("ul", { class: "file-list" }, ...rows),
  ];
}
