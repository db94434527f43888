// Styled text, as elements.

import { element } from "../dom";
import { highlight } from "../engine/library";
import type { Styled } from "../engine/types";

export function styled({ text, style }: Styled): Node {
  return style === "plain" ? new Text(text) : element("span", { class: style }, text);
}

export function allStyled(spans: Styled[]): DocumentFragment {
  const fragment = new DocumentFragment();
  for (const span of spans) {
    fragment.append(styled(span));
  }
  return fragment;
}

export function plainText(spans: Styled[]): string {
  return spans.map(({ text }) => text).join("");
}

export function highlighted(code: string): HTMLElement {
  return element("code", { class: "code" }, allStyled(highlight(code)));
}

/** A message, with what stands between backticks as code. */
export function withCode(message: string): (Node | string)[] {
  const runs = message.split("`");
  if (runs.length % 2 === 0) {
    return [message];
  }
  return runs.map((run, index) => (index % 2 ? element("code", { class: "quoted" }, run) : run));
}

/** As `allStyled`, with what stands between backticks as code. */
export function withQuotedCode(spans: Styled[]): DocumentFragment {
  const fragment = new DocumentFragment();
  for (const { text, style } of spans) {
    fragment.append(element("span", { class: style }, ...withCode(text)));
  }
  return fragment;
}

/** The remark under a table or a sequence that is not shown whole. */
export function remainder(leftOut: number): HTMLElement | undefined {
  if (leftOut === 0) {
    return undefined;
  }
  return element("p", { class: "faint" }, `… and ${leftOut.toLocaleString("en")} more`);
}
