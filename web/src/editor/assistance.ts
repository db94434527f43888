// Completions and hints, from the library's grammar and the session.

import {
  acceptCompletion,
  autocompletion,
  currentCompletions,
  moveCompletionSelection,
  selectedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import { Prec, StateEffect, StateField, type Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, WidgetType } from "@codemirror/view";
import { element } from "../dom";
import type { Assistance, Hint } from "../engine/types";

export type Assistant = (before: string) => Promise<Assistance | undefined>;

class HintWidget extends WidgetType {
  constructor(private readonly text: string) {
    super();
  }

  override toDOM(view: EditorView): HTMLElement {
    const made = element("span", { class: "hint", "aria-hidden": "true", "data-hint": this.text });
    made.addEventListener("mousedown", (event) => {
      if (takeHint(view)) {
        event.preventDefault();
      }
    });
    return made;
  }
}

const setHint = StateEffect.define<Hint & { at: number }>();

/** The hint at the cursor. It goes as soon as the text or the cursor changes. */
const shownHint = StateField.define<(Hint & { at: number }) | undefined>({
  create: () => undefined,
  update(hint, transaction) {
    const given = transaction.effects.find((effect) => effect.is(setHint));
    if (given) {
      return given.value;
    }
    return transaction.docChanged || transaction.selection ? undefined : hint;
  },
  provide: (field) =>
    EditorView.decorations.from(field, (hint) => {
      if (!hint) {
        return Decoration.none;
      }
      const widget = Decoration.widget({ widget: new HintWidget(hint.text), side: 1 });
      return Decoration.set(widget.range(hint.at));
    }),
});

async function offerHint(view: EditorView, assistant: Assistant): Promise<void> {
  const { doc, selection } = view.state;
  const at = selection.main.head;
  const line = doc.lineAt(at);
  if (at !== line.to || line.text.trim() === "") {
    return;
  }

  const hint = (await assistant(doc.sliceString(0, at)))?.hint;
  if (hint && view.state.doc === doc && view.state.selection.main.head === at) {
    view.dispatch({ effects: setHint.of({ ...hint, at }) });
  }
}

function takeHint(view: EditorView): boolean {
  const hint = view.state.field(shownHint);
  if (!hint?.isLiteral) {
    return false;
  }
  view.dispatch(view.state.replaceSelection(hint.text), { userEvent: "input.complete" });
  return true;
}

/** Puts a word in place of the one that starts at `from`, with any of it that follows the cursor. */
function replaceWord(view: EditorView, from: number, word: string): void {
  const { doc, selection } = view.state;
  const cursor = selection.main.head;
  const [rest = ""] =
    /^[\p{L}\p{N}_-]*/u.exec(doc.sliceString(cursor, doc.lineAt(cursor).to)) ?? [];
  view.dispatch({
    changes: { from, to: cursor + rest.length, insert: word },
    selection: { anchor: from + word.length },
    userEvent: "input.complete",
  });
}

function commonStart([first = "", ...others]: string[]): string {
  let start = "";
  for (const character of first) {
    if (!others.every((word) => word.startsWith(start + character))) {
      break;
    }
    start += character;
  }
  return start;
}

/** Goes as far as the completions agree, then lists them, and then goes into the list. */
async function complete(view: EditorView, assistant: Assistant): Promise<void> {
  const { doc, selection } = view.state;
  const cursor = selection.main.head;
  const wasListed = currentCompletions(view.state).length > 0;
  const found = await assistant(doc.sliceString(0, cursor));
  if (!found || view.state.doc !== doc || view.state.selection.main.head !== cursor) {
    return;
  }

  const { from, words } = found.completions;
  const start = commonStart(words);
  if (words.length === 1) {
    replaceWord(view, from, start);
  } else if (start.length > cursor - from) {
    view.dispatch({
      changes: { from, to: cursor, insert: start },
      selection: { anchor: from + start.length },
    });
    startCompletion(view);
  } else if (words.length === 0) {
    takeHint(view);
  } else if (wasListed) {
    moveCompletionSelection(true)(view);
  } else {
    startCompletion(view);
  }
}

/** At the start of a line, Tab moves on to the next control, as it does elsewhere. */
function tab(view: EditorView, assistant: Assistant): boolean {
  if (selectedCompletion(view.state)) {
    return acceptCompletion(view);
  }
  const { doc, selection } = view.state;
  const cursor = selection.main.head;
  if (doc.sliceString(doc.lineAt(cursor).from, cursor).trim() === "") {
    return false;
  }
  void complete(view, assistant);
  return true;
}

export function assistance(assistant: Assistant): Extension {
  const completion = autocompletion({
    // Enter then runs the line as typed, unless a word was chosen with the arrows.
    selectOnOpen: false,
    interactionDelay: 0,
    icons: false,
    override: [
      async ({ state, pos, explicit }) => {
        const before = state.sliceDoc(0, pos);
        const found = await assistant(before);
        const isHinted = found?.hint?.isLiteral && pos === state.doc.lineAt(pos).to;
        const isWanted = explicit || (/[\p{L}\p{N}$@.-]$/u.test(before.slice(-2)) && !isHinted);
        if (!found || !isWanted) {
          return null;
        }

        const { from, words } = found.completions;
        const others = words.filter((word) => word !== before.slice(from));
        const options = others.map((label) => ({
          label,
          apply: (view: EditorView) => replaceWord(view, from, label),
        }));
        return { from, options, filter: false };
      },
    ],
  });

  return [
    completion,
    shownHint,
    EditorView.updateListener.of((update) => {
      if (update.docChanged && update.view.hasFocus) {
        void offerHint(update.view, assistant);
      }
    }),
    Prec.high(
      keymap.of([
        { key: "Tab", run: (view) => tab(view, assistant) },
        { key: "ArrowRight", run: takeHint },
      ]),
    ),
  ];
}
