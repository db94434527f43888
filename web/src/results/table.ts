// Tables.

import { element, scroller } from "../dom";
import type { Styled, TablePart } from "../engine/types";
import { remainder, styled } from "./text";

type Column = TablePart["columns"][number];

/** A later column with no heading restates the one before it, so a phone may leave it out. */
function classOf({ onLeft, heading }: Column, place: number): string {
  const side = onLeft ? "left" : "right";
  return heading === "" && place > 0 ? `${side} restated` : side;
}

function headings(columns: Column[]): HTMLTableRowElement {
  const cells = columns.map((column, place) => {
    const tag = column.heading === "" ? "td" : "th";
    return element(tag, { class: classOf(column, place) }, column.heading);
  });
  return element("tr", {}, ...cells);
}

function bar(share: number): HTMLTableCellElement {
  const filled = element("div");
  filled.style.width = share > 0 ? `max(1px, ${share * 100}%)` : "0";
  return element("td", { class: "bar-cell", "aria-hidden": "true" }, filled);
}

/** A fraction wraps only after its stroke, and a row of little bars does not wrap. */
function content({ text, style }: Styled): HTMLElement {
  const halves = text.split(/(?<=\d\/)(?=\d)/).map((half) => styled({ text: half, style }));
  const spaced = halves.flatMap((half, place) => [place > 0 && element("wbr"), half]);
  return element("span", { class: /^[▁-█ ]+$/.test(text) ? "cell shape" : "cell" }, ...spaced);
}

function row({ columns, bars }: TablePart, index: number): HTMLTableRowElement {
  const cells = columns.map((column, place) => {
    const cell = column.cells[index];
    const made = place === 0 ? element("th", { scope: "row" }) : element("td");
    made.className = classOf(column, place);
    made.append(cell ? content(cell) : "");
    return made;
  });
  const share = bars[index];
  return element("tr", {}, ...cells, share !== undefined && bar(share));
}

export function table(part: TablePart, label: string): HTMLElement {
  const rows = part.columns[0]?.cells.map((_, index) => row(part, index)) ?? [];
  const hasHeadings = part.columns.some(({ heading }) => heading !== "");
  const made = element(
    "table",
    { class: hasHeadings ? "headed" : "bare" },
    hasHeadings && element("thead", {}, headings(part.columns)),
    element("tbody", {}, ...rows),
  );
  return element("div", { class: "rows" }, scroller("table", label, made), remainder(part.leftOut));
}
