// The prompt, and the transcript above it.

import { placeholder, type EditorView } from "@codemirror/view";
import { announce, button, element, reveal, scroller } from "../dom";
import type { Assistant } from "../editor/assistance";
import { createEditor, setText, textOf } from "../editor/editor";
import { LineHistory } from "../editor/history";
import type { Ending, SavedSession, Script } from "../engine/types";
import { entry } from "../results/entry";
import type { Mender } from "../results/mistake";
import { Results } from "../results/results";
import type { Cause, Runner } from "../runner";
import { isOfFirstRelease, newSession } from "../saved";
import { askToPersist, newId } from "../store/database";
import type { Desk } from "../store/desk";
import type { Work } from "../work";
import { welcome } from "./welcome";

/** A run that only opens the session. */
const OPENING: Script = { name: "earlier work", text: "", echo: true };

export class Console {
  readonly element: HTMLElement;
  readonly assistant: Assistant = (before) => this.runner.assist(this.#desk.papers.session, before);
  /** Takes a suggestion that was made for a run of the script. */
  mendScript: Mender = () => undefined;

  readonly #desk: Desk;
  readonly #entries = element("div", { class: "entries" });
  /** The entry of each run that the desk has, by the run's id. */
  readonly #recorded = new Map<string, HTMLElement>();
  readonly #history: LineHistory;
  readonly #prompt: EditorView;

  constructor(
    work: Work,
    private readonly runner: Runner,
  ) {
    this.#desk = work.desk;
    this.#history = new LineHistory(work.history);
    this.#prompt = createEditor({
      label: "Prompt",
      text: work.desk.papers.draft,
      assistant: this.assistant,
      runsOnEnter: true,
      onRun: () => this.#submit(),
      onChange: (draft) => work.desk.update({ draft }),
      extensions: [this.#history.keys, placeholder("A command, or help")],
    });

    const tryExample = (code: string) => {
      this.#runLine(code);
      this.offerFocus();
    };
    const content = element(
      "div",
      { class: "column" },
      welcome(tryExample),
      element("p", { class: "nothing-yet" }, "Run the script, and its results appear here."),
      this.#entries,
    );
    const transcript = scroller("transcript", "Results", content);
    this.element = element("div", { class: "console" }, transcript, this.#promptBar());

    for (const [id, { script, outputs, ending, origin }] of work.desk.runs) {
      const [made, results] = this.#addEntry(script);
      results.origin = origin;
      for (const output of outputs) {
        results.add(output);
      }
      results.end(ending);
      this.#recorded.set(id, made);
    }
    // Such a session carries no files, so it is opened before any of them can change.
    if (isOfFirstRelease(work.desk.papers.session)) {
      void this.run(OPENING, "page");
    }
  }

  /** Gives the prompt the focus, unless that would bring up a keyboard that hides the page. */
  offerFocus(): void {
    if (matchMedia("(hover: hover)").matches) {
      this.#prompt.focus();
    }
  }

  revealLast(): void {
    revealEntry(this.#entries.lastElementChild);
  }

  /** Runs a script when its turn comes: in `start`, or else in the session as it is then. */
  run(script: Script, cause: Cause, start?: SavedSession): Promise<Ending> {
    const [made, results] = this.#addEntry(script);
    if (this.runner.isBusy) {
      results.showWaiting();
    }
    reveal(made, "nearest");

    const id = newId();
    const record = (session: SavedSession, ending: Ending) => {
      this.#recorded.set(id, made);
      const { outputs, origin } = results;
      this.#desk.record(id, { script, outputs, ending, origin }, session);
      this.#removeForgotten();
    };

    return this.runner.inTurn(async (stop) => {
      const { session, ending } = await this.runner.run({
        session: start ?? this.#desk.papers.session,
        script,
        results,
        cause,
        stop,
        onCheckpoint: (reached) => record(reached, { kind: "stopped" }),
      });

      if (script.echo && !results.element.hasChildNodes()) {
        made.remove();
        this.#desk.update({ session });
      } else {
        record(session, ending);
        revealEntry(made);
      }
      return ending;
    });
  }

  #removeForgotten(): void {
    for (const [id, made] of this.#recorded) {
      if (!this.#desk.runs.has(id)) {
        made.remove();
        this.#recorded.delete(id);
      }
    }
  }

  #promptBar(): HTMLElement {
    const run = this.runner.button(
      "this line",
      () => this.#submit(),
      () => this.offerFocus(),
    );
    const field = element("div", { class: "field prompt" }, this.#prompt.dom, run);
    const key = (name: string, use: string) => element("span", {}, element("kbd", {}, name), use);
    const keys = element(
      "p",
      { class: "keys" },
      key("Enter", "runs"),
      key("Tab", "completes"),
      key("↑", "recalls"),
      key("Esc", "stops"),
    );
    const restart = button({ icon: "restart", text: "Start over", class: "small" }, () => {
      this.#startOver();
    });

    const footer = element("div", { class: "prompt-footer" }, keys, restart);
    return element("div", { class: "prompt-bar column" }, field, footer);
  }

  #submit(): void {
    const text = textOf(this.#prompt).trim();
    if (text !== "") {
      setText(this.#prompt, "");
      this.#runLine(text);
    }
  }

  #runLine(text: string): void {
    askToPersist();
    this.#history.add(text);
    void this.run({ name: "prompt", text, echo: false }, "user");
  }

  #addEntry(script: Script): [HTMLElement, Results] {
    const type = (text: string) => {
      setText(this.#prompt, text);
      this.#prompt.focus();
    };
    const mend: Mender = (mended, old) =>
      script.echo ? this.mendScript(mended, old) : type(mended);
    const results = new Results(this.runner, script.text, mend);
    const made = entry(script, results, () => type(script.text));
    return [this.#entries.appendChild(made), results];
  }

  #startOver(): void {
    if (!confirm("Clear the results and begin a new session? Your script and files stay.")) {
      return;
    }
    this.runner.stopAll();
    void this.runner.inTurn(() => {
      this.#desk.startOver(newSession());
      this.#removeForgotten();
      announce("A new session has begun.");
    });
    this.offerFocus();
  }
}

/** Scrolls to an entry, and on to how it ended or to its last result, if that is out of sight. */
function revealEntry(made: Element | null): void {
  const last = made?.querySelector(".results > :last-child");
  const isScript = made?.querySelector(".statement, .comment");
  reveal(made, "start");
  if (isScript || last?.matches(".callout")) {
    reveal(last, "nearest");
  }
}
