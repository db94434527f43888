// One step of a lesson: its prose, its editor and its results.

import type { EditorView } from "@codemirror/view";
import { button, element, reveal } from "../dom";
import type { Assistant } from "../editor/assistance";
import { checking, createEditor, markEnding, mendText, setText, textOf } from "../editor/editor";
import type { SavedSession } from "../engine/types";
import { Results } from "../results/results";
import type { Cause, Runner } from "../runner";
import type { Shelf } from "../store/shelf";
import type { Step } from "./outline";
import { passage } from "./passage";
import { changeName, type StepChange } from "./progress";

export interface StepSetup {
  step: Step;
  place: number;
  changes: Shelf<StepChange>;
  runner: Runner;
  assistant: Assistant;
  onRun: () => void;
  onChange: () => void;
}

export class StepView {
  readonly element: HTMLElement;
  readonly changeName: string;
  /** The session that this step left, if it went through since the steps before it did. */
  after: SavedSession | undefined;

  readonly #editor: EditorView;
  readonly #results = element("div", { class: "step-results", tabindex: "-1" });
  readonly #outOfDate = element("p", { class: "callout warning out-of-date", hidden: "" });
  readonly #name: string;
  #ran: string;

  constructor(private readonly setup: StepSetup) {
    const { step, place, runner } = setup;
    this.#name = `step ${place + 1}`;
    this.changeName = changeName(place, step.code);
    const change = setup.changes.all.get(this.changeName);
    this.#ran = change?.ran ?? step.code;

    const runsOnEnter = !step.code.includes("\n");
    this.#editor = createEditor({
      label: `Code of ${this.#name}`,
      text: change?.code ?? step.code,
      assistant: setup.assistant,
      runsOnEnter,
      onRun: setup.onRun,
      onChange: () => {
        undo.hidden = this.#code === step.code;
        this.#save();
        setup.onChange();
      },
      extensions: checking,
    });

    const label = `Undo your changes to ${this.#name}`;
    const undo = button({ icon: "restart", label, class: "quiet" }, () => {
      setText(this.#editor, step.code);
      this.#editor.focus();
    });
    undo.hidden = this.#code === step.code;
    const key = element("kbd", {}, runsOnEnter ? "Enter" : "Ctrl-Enter");
    const controls = element(
      "div",
      { class: "controls" },
      element("span", { class: "keys" }, element("span", {}, key, "runs")),
      undo,
      runner.button(this.#name, setup.onRun),
    );

    this.element = element(
      "section",
      { class: "step", "aria-label": `Step ${place + 1}` },
      ...step.passages.map((each) => passage(each)),
      element("div", { class: "field" }, this.#editor.dom, controls),
      this.#outOfDate,
      this.#results,
    );
  }

  /** Whether its code is no longer what was run. */
  get isEdited(): boolean {
    return this.#code !== this.#ran;
  }

  get #code(): string {
    return textOf(this.#editor);
  }

  /** Makes the code in the editor the code that is run. */
  adoptEdits(): void {
    this.#ran = this.#code;
    this.#save();
  }

  /** Says that the results are out of date because of the step with this number, or are not. */
  markOutOfDate(editedStep: number | undefined): void {
    const isStale = editedStep !== undefined && this.#results.hasChildNodes();
    this.#outOfDate.hidden = !isStale;
    this.#outOfDate.textContent = `Out of date: step ${editedStep ?? ""} has changed. Run it again.`;
    this.element.classList.toggle("stale", isStale);
  }

  async run(session: SavedSession, cause: Cause, stop: AbortSignal): Promise<void> {
    const { runner } = this.setup;
    const script = { name: this.#name, text: this.#ran, echo: false };
    const results = new Results(runner, script.text, (mended, old) => {
      mendText(this.#editor, mended, old);
    });
    // Holding the height keeps the page from jumping while the new results come.
    this.#results.style.minHeight = `${this.#results.offsetHeight}px`;
    this.#results.replaceChildren(results.element);

    const outcome = await runner.run({ session, script, results, cause, stop });

    const isDone = outcome.ending.kind === "done";
    this.#results.style.minHeight = "";
    markEnding(this.#editor, outcome.ending);
    this.after = isDone ? outcome.session : undefined;
    this.element.classList.toggle("done", isDone);
  }

  /** Scrolls to the results. They take the focus from Run, so that Space reads on. */
  revealResults(block: ScrollLogicalPosition): void {
    if (!this.#editor.hasFocus) {
      this.#results.focus({ preventScroll: true });
    }
    reveal(this.#results, block);
  }

  /** Puts the step back as it was written, and not yet run. */
  reset(): void {
    this.#ran = this.setup.step.code;
    setText(this.#editor, this.#ran);
    this.#results.replaceChildren();
    this.after = undefined;
    this.element.classList.remove("done");
  }

  #save(): void {
    const { step, changes } = this.setup;
    const change = { code: this.#code, ran: this.#ran };
    const isAsWritten = change.code === step.code && change.ran === step.code;
    changes.set(this.changeName, isAsWritten ? undefined : change);
  }
}
