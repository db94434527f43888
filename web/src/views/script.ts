// The editor for scripts and rules.

import { lintGutter, setDiagnosticsEffect } from "@codemirror/lint";
import { EditorView, highlightActiveLine, lineNumbers } from "@codemirror/view";
import { announce, button, chooseFiles, download, element } from "../dom";
import { checking, createEditor, markEnding, mendText, mistakeIn } from "../editor/editor";
import { setText, textOf } from "../editor/editor";
import { decodeScript, firstMistake } from "../engine/library";
import { notify } from "../notices";
import { briefMistake, type Mender } from "../results/mistake";
import type { Cause, Runner } from "../runner";
import { newSeed, newSession } from "../saved";
import { askToPersist } from "../store/database";
import type { Desk, ScriptText } from "../store/desk";
import type { Console } from "./console";

const SCRIPT_MIB = 1;
const MOST_REPLACED = 10;

export class ScriptPane {
  readonly element: HTMLElement;
  onChange: () => void = () => undefined;

  readonly #editor: EditorView;
  readonly #problem = element("div", { class: "problem" });
  readonly #replaced = element("p", { class: "replaced" });
  readonly #mend: Mender = (mended, old) => mendText(this.#editor, mended, old);

  constructor(
    private readonly desk: Desk,
    runner: Runner,
    private readonly console: Console,
  ) {
    const run = () => {
      askToPersist();
      void this.run("user");
    };
    const showingMistakes = EditorView.updateListener.of(({ transactions }) => {
      if (
        transactions.flatMap(({ effects }) => effects).some((it) => it.is(setDiagnosticsEffect))
      ) {
        const found = mistakeIn(this.#editor);
        this.#problem.replaceChildren(...(found ? [briefMistake(found, this.#mend)] : []));
      }
    });
    this.#editor = createEditor({
      label: "Script",
      text: desk.papers.script.text,
      assistant: console.assistant,
      runsOnEnter: false,
      onRun: run,
      onChange: (text) => {
        desk.update({ script: { ...desk.papers.script, text } });
        this.onChange();
      },
      extensions: [lintGutter(), lineNumbers(), highlightActiveLine(), checking, showingMistakes],
    });
    console.mendScript = this.#mend;

    const open = () => chooseFiles({ multiple: false }, ([file]) => void this.#open(file));
    const save = () => download(desk.papers.script.name, textOf(this.#editor));
    const toolbar = element(
      "div",
      { class: "toolbar" },
      element("h2", {}, "Script"),
      button({ icon: "open", text: "Open", label: "Open a script", class: "small" }, open),
      button({ icon: "download", text: "Save", label: "Save the script", class: "small" }, save),
      runner.button("the script", run, () => console.offerFocus()),
    );
    const parts = [toolbar, this.#replaced, this.#editor.dom, this.#problem];
    this.element = element("div", { class: "script-pane" }, ...parts);
    this.#offerReplaced();
  }

  /** Runs the script in a new session. One that cannot even start leaves the session alone. */
  async run(cause: Cause): Promise<void> {
    const text = textOf(this.#editor);
    const seed = firstMistake(text) ? undefined : newSeed();
    if (seed !== undefined) {
      this.desk.update({ seed });
    }
    const start = seed === undefined ? undefined : newSession(seed);
    const ending = await this.console.run({ name: "script", text, echo: true }, cause, start);
    markEnding(this.#editor, ending);
  }

  /** Puts another script in the editor, and keeps the one that was there. */
  replace(script: ScriptText): void {
    const { script: present, replaced } = this.desk.papers;
    this.#show(script, [...replaced, present].slice(-MOST_REPLACED));
  }

  #show(script: ScriptText, replaced: ScriptText[]): void {
    this.desk.update({ script, replaced, seed: null });
    setText(this.#editor, script.text);
    this.#offerReplaced();
  }

  /** The script that gives way goes to the back, so that each of them comes round again. */
  #offerReplaced(): void {
    const last = this.desk.papers.replaced.at(-1);
    this.#replaced.hidden = !last;
    if (last) {
      const look = { icon: "restart", text: `Bring back ${last.name}`, class: "small" } as const;
      const bringBack = button(look, () => {
        const { script, replaced } = this.desk.papers;
        this.#show(last, [script, ...replaced.slice(0, -1)]);
        this.#editor.focus();
      });
      this.#replaced.replaceChildren(bringBack);
    }
  }

  async #open(file: File | undefined): Promise<void> {
    if (!file) {
      return;
    }
    const { name } = file;
    if (/\.(xls[bmx]?|ods)$/i.test(name)) {
      notify(`${name} is a workbook, and not a script. Add it under Files.`);
    } else if (file.size > SCRIPT_MIB * 2 ** 20) {
      notify(`${name} is past the editor's limit of ${SCRIPT_MIB} MiB. Add it under Files.`);
    } else {
      try {
        this.replace({ name, text: decodeScript(name, new Uint8Array(await file.arrayBuffer())) });
        announce(`Opened ${name}.`);
      } catch (error) {
        notify(String(error));
      }
    }
  }
}
