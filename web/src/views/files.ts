// The Files dialog, and dropping files on the page.

import { button, chooseFiles, dialog, download, element } from "../dom";
import type { StoredFile } from "../files";
import { highlighted } from "../results/text";
import { askToPersist } from "../store/database";
import type { Work } from "../work";
import { otherDesks } from "./desks";

function size(bytes: number): string {
  if (bytes < 1000) {
    return `${bytes} bytes`;
  }
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function acceptDrops(take: (files: File[]) => void): void {
  const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;

  addEventListener("dragover", (event) => {
    if (carriesFiles(event)) {
      event.preventDefault();
      document.body.classList.add("dropping");
    }
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));

  const onDrop = (event: DragEvent) => {
    document.body.classList.remove("dropping");
    if (carriesFiles(event)) {
      event.preventDefault();
      event.stopPropagation();
      take([...(event.dataTransfer?.files ?? [])]);
    }
  };
  // It comes before the editors, which would paste a file's text.
  addEventListener("drop", onDrop, { capture: true });
}

export function filesDialog({ files, desk }: Work): { element: HTMLElement; open: () => void } {
  const { shelf } = files;
  const status = element("div", { class: "stack", role: "status" });
  const add = async (chosen: File[]) => {
    askToPersist();
    for (const file of chosen) {
      status.append(element("p", {}, await files.add(file)));
    }
  };
  const choose = button({ icon: "open", text: "Choose files", class: "primary" }, () => {
    chooseFiles({ multiple: true }, (chosen) => void add(chosen));
  });

  const remove = (name: string, file: StoredFile) => {
    const look = {
      icon: "restart",
      text: "Undo",
      label: `Undo removing ${name}`,
      class: "small",
    } as const;
    const undo = button(look, () => {
      if (!shelf.all.has(name) || confirm(`Replace the present ${name}?`)) {
        shelf.set(name, file);
        removal.remove();
      }
    });
    const removal = status.appendChild(element("p", {}, `Removed ${name}. `, undo));
    shelf.set(name, undefined);
    undo.focus();
  };
  const row = ([name, file]: [string, StoredFile]) =>
    element(
      "li",
      {},
      element("code", {}, name),
      element("span", { class: "faint" }, size(file.bytes.length)),
      button({ icon: "download", label: `Download ${name}`, class: "quiet" }, () =>
        download(name, file.bytes),
      ),
      button({ icon: "close", label: `Remove ${name}`, class: "quiet" }, () => remove(name, file)),
    );
  const list = element("ul", { class: "file-list" });
  shelf.onChange = () => {
    if (made.open) {
      list.replaceChildren(...[...shelf.all].map(row));
    }
  };

  const desks = element("div");
  const made = dialog(
    "Files",
    element(
      "p",
      {},
      "Add a table, a deck list or a log, and read it by its name, as in ",
      highlighted("weights @loot.csv"),
      ". Files stay on this device.",
    ),
    list,
    status,
    element("p", { class: "drop-zone" }, choose, "or drop them anywhere on the page"),
    desks,
  );
  const open = () => {
    for (const said of status.querySelectorAll("p:not(:has(button))")) {
      said.remove();
    }
    made.showModal();
    shelf.onChange();
    void otherDesks(desk).then((section) => desks.replaceChildren(...section));
  };
  acceptDrops((dropped) => {
    open();
    void add(dropped);
  });
  return { element: made, open };
}
