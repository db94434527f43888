// The editor that the prompt, the script and each step of a lesson are made from.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { linter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { EditorState, RangeSetBuilder, StateField, type Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, type DecorationSet } from "@codemirror/view";
import { firstMistake, highlight, isUnfinished } from "../engine/library";
import type { Ending, Mistake } from "../engine/types";
import { notify } from "../notices";
import { assistance, type Assistant } from "./assistance";

const INDENT = "  ";

function colour(state: EditorState): DecorationSet {
  const marks = new RangeSetBuilder<Decoration>();
  let from = 0;
  for (const { text, style } of highlight(state.doc.toString())) {
    if (text !== "" && style !== "plain") {
      marks.add(from, from + text.length, Decoration.mark({ class: style }));
    }
    from += text.length;
  }
  return marks.finish();
}

const highlighting = StateField.define<DecorationSet>({
  create: colour,
  update: (marks, transaction) => (transaction.docChanged ? colour(transaction.state) : marks),
  provide: (field) => EditorView.decorations.from(field),
});

/** Makes the rest of a line that wraps hang further in than its start. */
const hanging = EditorView.decorations.of(({ state, viewport }) => {
  const marks = new RangeSetBuilder<Decoration>();
  for (let from = viewport.from; from <= viewport.to;) {
    const line = state.doc.lineAt(from);
    const indent = line.text.length - line.text.trimStart().length;
    if (indent > 0) {
      marks.add(
        line.from,
        line.from,
        Decoration.line({ attributes: { style: `--indent: ${indent}ch` } }),
      );
    }
    from = line.to + 1;
  }
  return marks.finish();
});

/** The mistake with which each editor's last run ended. */
const runMistakes = new WeakMap<EditorView, Mistake | undefined>();

/** The first mistake that is known to lie in the editor's text. */
export function mistakeIn(view: EditorView): Mistake | undefined {
  const text = textOf(view);
  const mistake = firstMistake(text) ?? runMistakes.get(view);
  return mistake?.spot?.text === text ? mistake : undefined;
}

function marksOf(view: EditorView): Diagnostic[] {
  const mistake = mistakeIn(view);
  if (!mistake?.spot) {
    return [];
  }
  const { from, to } = mistake.spot;
  const message = mistake.help === null ? mistake.message : `${mistake.message}\n${mistake.help}`;
  return [{ from, to, message, severity: "error" }];
}

/** Marks mistakes in place, once typing pauses. */
export const checking = linter(marksOf, { delay: 600 });

/** Marks the mistake with which a run of the editor's text ended, and scrolls to it. */
export function markEnding(view: EditorView, ending: Ending): void {
  runMistakes.set(view, ending.kind === "failed" ? ending.mistake : undefined);
  const marks = marksOf(view);
  view.dispatch(setDiagnostics(view.state, marks));
  if (marks[0]) {
    view.dispatch({ effects: EditorView.scrollIntoView(marks[0].from, { yMargin: 60 }) });
  }
}

/** Starts a line, further in than this one if this one opens a block. */
function newLine(view: EditorView): boolean {
  const cursor = view.state.selection.main.from;
  const before = view.state.sliceDoc(view.state.doc.lineAt(cursor).from, cursor);
  const indent = (/^ */.exec(before)?.[0] ?? "") + (/\{\s*$/.test(before) ? INDENT : "");
  view.dispatch(view.state.replaceSelection(`\n${indent}`), { scrollIntoView: true });
  return true;
}

/** Takes a closing brace that starts a line one level out. */
const outdenting = EditorView.inputHandler.of((view, from, to, text) => {
  const before = view.state.sliceDoc(view.state.doc.lineAt(from).from, from);
  if (text !== "}" || before.trim() !== "" || !before.endsWith(INDENT)) {
    return false;
  }
  const start = from - INDENT.length;
  view.dispatch({ changes: { from: start, to, insert: text }, selection: { anchor: start + 1 } });
  return true;
});

export interface EditorSetup {
  /** Its name for a screen reader. */
  label: string;
  text: string;
  assistant: Assistant;
  /** Whether Enter runs a finished text, from its end if it has several lines. Ctrl-Enter always does. */
  runsOnEnter: boolean;
  onRun: () => void;
  onChange: (text: string) => void;
  extensions: Extension;
}

export function createEditor(setup: EditorSetup): EditorView {
  const run = () => {
    setup.onRun();
    return true;
  };
  const enter = (view: EditorView) => {
    const { doc, selection } = view.state;
    const isWithin = doc.lines > 1 && doc.sliceString(selection.main.head).trim() !== "";
    const runs = setup.runsOnEnter && !isWithin && !isUnfinished(doc.toString());
    return runs ? run() : newLine(view);
  };

  return new EditorView({
    doc: setup.text,
    extensions: [
      setup.extensions,
      highlighting,
      hanging,
      assistance(setup.assistant),
      outdenting,
      history(),
      keymap.of([
        { key: "Enter", run: enter, shift: newLine },
        { key: "Mod-Enter", run },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": setup.label, tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) {
          setup.onChange(update.state.doc.toString());
        }
      }),
    ],
  });
}

export function textOf(view: EditorView): string {
  return view.state.doc.toString();
}

/** Replaces all the text, in a way that can be undone. */
export function setText(view: EditorView, text: string): void {
  const insert = view.state.toText(text);
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert },
    selection: { anchor: insert.length },
    scrollIntoView: true,
  });
}

/** Changes the editor's text to a mended one, if it is still the text that had the mistake. */
export function mendText(view: EditorView, mended: string, old: string): void {
  if (textOf(view) !== old) {
    notify("The text has changed since that run. Run it again for a new suggestion.");
    return;
  }
  const cursor = Math.min(mistakeIn(view)?.spot?.from ?? 0, mended.length);
  setText(view, mended);
  const anchor = view.state.doc.lineAt(cursor).to;
  view.dispatch({ selection: { anchor }, scrollIntoView: true });
  view.focus();
}
