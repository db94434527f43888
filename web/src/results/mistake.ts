// An error: the cause, the line with the spot marked, and what would be right.

import { button, element } from "../dom";
import type { Mistake, Spot } from "../engine/types";
import { withCode } from "./text";

/** Takes a text with a suggestion applied, and the text that had the mistake. */
export type Mender = (mended: string, old: string) => void;

/** The characters that are shown on each side of the spot, and of the spot itself. */
const REACH = 200;

function excerpt({ script, text, from, to }: Spot): HTMLElement {
  const linesBefore = text.slice(0, from).split("\n");
  const before = linesBefore.at(-1) ?? "";
  const [rest = ""] = text.slice(from).split("\n", 1);
  const marked = rest.slice(0, to - from);
  const after = rest.slice(marked.length);

  const code = element(
    "code",
    { class: "code" },
    before.slice(-REACH),
    element("mark", {}, marked.slice(0, REACH) || " "),
    after.slice(0, REACH),
  );
  const place = element("span", { class: "faint" }, `${script}, line ${linesBefore.length}`);
  return element("p", { class: "excerpt" }, code, text.includes("\n") && place);
}

/** A button for each suggestion, named by the first line that it changes. */
function suggestionButtons({ spot, suggestions }: Mistake, mend: Mender): HTMLElement | undefined {
  if (!spot || suggestions.length === 0) {
    return undefined;
  }
  const old = spot.text;
  const buttons = suggestions.map(({ from, to, text }) => {
    const oldLines = old.slice(from, to).split("\n");
    const changed = text.split("\n").find((line, place) => line !== oldLines[place]) ?? text;
    const shown = changed.trim().slice(0, REACH);
    const look = { icon: "edit", text: shown, label: `Change to ${shown}`, class: "mend" } as const;
    return button(look, () => mend(old.slice(0, from) + text + old.slice(to), old));
  });
  return element("p", { class: "mends" }, ...buttons);
}

function labelled(label: string, message: string | null): HTMLElement | undefined {
  return message === null
    ? undefined
    : element("p", {}, element("strong", {}, label), ...withCode(message));
}

/** A mistake beside the text that it lies in. */
export function briefMistake(shown: Mistake, mend: Mender): HTMLElement {
  return element(
    "div",
    { class: "callout mistake" },
    labelled("Error: ", shown.message),
    suggestionButtons(shown, mend) ?? labelled("Help: ", shown.help),
  );
}

/** Without `mend`, it lies in a text that is not the user's to change here. */
export function mistake(shown: Mistake, mend: Mender | undefined): HTMLElement {
  const { message, help, spot, callers } = shown;
  return element(
    "div",
    { class: "callout mistake" },
    labelled("Error: ", message),
    spot && excerpt(spot),
    ...[...new Set(callers)].map((place) => element("p", { class: "faint" }, `run from ${place}`)),
    labelled("Help: ", help),
    mend && suggestionButtons(shown, mend),
  );
}
