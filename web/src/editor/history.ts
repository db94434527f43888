// Going through earlier lines with the arrow keys.

import type { Extension } from "@codemirror/state";
import { keymap, type EditorView } from "@codemirror/view";
import { newId } from "../store/database";
import type { Shelf } from "../store/shelf";
import { setText, textOf } from "./editor";

const MOST_LINES = 1000;

export class LineHistory {
  /** The lines as they have been edited since the last run, the unfinished one first. */
  #recalled: string[] = [];
  #depth = 0;

  readonly keys: Extension = keymap.of([
    { key: "ArrowUp", run: (view) => this.#move(view, 1) },
    { key: "ArrowDown", run: (view) => this.#move(view, -1) },
  ]);

  constructor(private readonly lines: Shelf<string>) {}

  add(line: string): void {
    const lines = [...this.lines.all];
    if (line !== lines.at(-1)?.[1]) {
      this.lines.set(newId(), line);
    }
    for (const [old] of lines.slice(0, -MOST_LINES)) {
      this.lines.set(old, undefined);
    }
    this.#recalled = [];
    this.#depth = 0;
  }

  #move(view: EditorView, step: 1 | -1): boolean {
    if (this.#recalled.length <= 1) {
      this.#recalled = ["", ...[...this.lines.all.values()].reverse()];
    }
    const { doc, selection } = view.state;
    const edge = step === 1 ? 1 : doc.lines;
    const line = this.#recalled[this.#depth + step];
    if (doc.lineAt(selection.main.head).number !== edge || line === undefined) {
      return false;
    }

    this.#recalled[this.#depth] = textOf(view);
    this.#depth += step;
    setText(view, line);
    return true;
  }
}
