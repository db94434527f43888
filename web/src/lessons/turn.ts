// The end of a lesson: things to try, and a prompt that goes on from the last step.

import { placeholder, type EditorView } from "@codemirror/view";
import { element, reveal } from "../dom";
import type { Assistant } from "../editor/assistance";
import { createEditor, setText, textOf } from "../editor/editor";
import type { SavedSession } from "../engine/types";
import { entry } from "../results/entry";
import { Results } from "../results/results";
import type { Cause, Runner } from "../runner";
import { newId } from "../store/database";
import type { Shelf } from "../store/shelf";
import type { Passage } from "./outline";
import { passage } from "./passage";

export interface TurnSetup {
  passages: Passage[];
  entries: Shelf<string>;
  runner: Runner;
  assistant: Assistant;
  onEnter: (text: string) => void;
}

export class TurnView {
  readonly element: HTMLElement;
  /** The session that its entries left, if they have run since the steps did. */
  after: SavedSession | undefined;

  readonly #editor: EditorView;
  readonly #entries = element("div", { class: "entries" });

  constructor(private readonly setup: TurnSetup) {
    const submit = () => {
      const text = textOf(this.#editor).trim();
      if (text !== "") {
        setText(this.#editor, "");
        setup.onEnter(text);
      }
    };
    this.#editor = createEditor({
      label: "Code of your own lines",
      text: "",
      assistant: setup.assistant,
      runsOnEnter: true,
      onRun: submit,
      onChange: () => undefined,
      extensions: placeholder("Your turn to type"),
    });

    const run = setup.runner.button("your own lines", submit, () => this.#editor.focus());
    this.element = element(
      "section",
      { class: "step turn", "aria-label": "Your turn" },
      ...setup.passages.map((each) => passage(each, setup.onEnter)),
      this.#entries,
      element("div", { class: "field" }, this.#editor.dom, run),
    );
  }

  /** Runs every entry again, from the session that the steps left. */
  async replay(start: SavedSession, cause: Cause, stop: AbortSignal): Promise<void> {
    this.#entries.replaceChildren();
    this.after = undefined;
    let session = start;
    for (const text of this.setup.entries.all.values()) {
      ({ session } = await this.#run(session, text, cause, stop));
    }
    this.after = stop.aborted ? undefined : session;
  }

  /** Runs a new entry. One that is stopped leaves no trace, and so is never started again. */
  async enter(session: SavedSession, text: string, stop: AbortSignal): Promise<void> {
    const outcome = await this.#run(session, text, "user", stop);
    if (outcome.ending.kind !== "stopped") {
      this.setup.entries.set(newId(), text);
      this.after = outcome.session;
    }
    reveal(this.#editor.dom, "nearest");
    reveal(this.#entries.lastElementChild, "nearest");
  }

  /** Puts a line in the editor. */
  type(text: string): void {
    setText(this.#editor, text);
    this.#editor.focus();
  }

  reset(): void {
    for (const id of [...this.setup.entries.all.keys()]) {
      this.setup.entries.set(id, undefined);
    }
    this.#entries.replaceChildren();
    this.after = undefined;
  }

  #run(session: SavedSession, text: string, cause: Cause, stop: AbortSignal) {
    const { runner } = this.setup;
    const script = { name: "your own lines", text, echo: false };
    const results = new Results(runner, text, (mended) => this.type(mended));
    this.#entries.append(entry(script, results, () => this.type(text)));
    return runner.run({ session, script, results, cause, stop });
  }
}
