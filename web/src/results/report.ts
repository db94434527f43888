// A command's result: its answer, its text and tables, its chart, and their downloads.

import { button, download, element, reveal } from "../dom";
import type { AnswerPart, Part, Report, RowsId, SequencePart, Styled } from "../engine/types";
import { chart, sheetPreview } from "./chart";
import { table } from "./table";
import { allStyled, plainText, remainder, styled, withQuotedCode } from "./text";

/** Makes a file of this name from a report's rows, and downloads it. */
type RowsDownloader = (id: RowsId, name: string) => void;

/** The commands whose every line is the library's own, and none a user's. */
const GUIDES = ["help", "demo"];

/** Letters stay side by side, so that a copy of them reads back as the same sequence. */
function sequence({ pieces, joined, leftOut }: SequencePart): HTMLElement {
  const tiles = pieces.flatMap(({ text, style }) => [
    element("span", { class: `tile ${style}` }, text),
    joined ? "" : " ",
  ]);
  const line = element("p", { class: joined ? "sequence joined" : "sequence" }, ...tiles);
  return element("div", {}, line, remainder(leftOut));
}

function blocks(all: Styled[][]): HTMLElement {
  const face = (shown: Styled) => element("span", { class: "face" }, styled(shown));
  const items = all.map((faces) => element("li", {}, ...faces.map(face)));
  const hasSpare = all.flat().some(({ style }) => style === "faint");
  return element(
    "div",
    {},
    element("ol", { class: "blocks", "aria-label": "Blocks" }, ...items),
    hasSpare && element("p", { class: "faint" }, "No word needs the dashed faces."),
  );
}

function answer({ label, readings }: AnswerPart): HTMLElement {
  // A remark on the method follows the figure, and is no part of it.
  const [, figure, remark] = /^(.*?)((?:[,:] | \().*)?$/s.exec(readings[0] ?? "") ?? [];
  // A long fraction is left to the lines below.
  const others = readings
    .slice(1)
    .filter((reading) => !/\d{10}/.test(reading))
    .flatMap((reading) => [" ", element("span", { class: "reading" }, `= ${reading}`)]);
  return element(
    "p",
    { class: "answer" },
    element("span", { class: "answer-label" }, label),
    " ",
    element("strong", {}, figure),
    remark,
    ...others,
  );
}

function line(spans: Styled[], hasCode: boolean): HTMLElement {
  const made = element("p", { class: "line" }, hasCode ? withQuotedCode(spans) : allStyled(spans));
  const text = plainText(spans);

  // Two spaces in a row line something up. The line wraps under whatever follows them.
  const [lead] = /^ *\S.*? {2,}|^ {2,}/.exec(text) ?? [];
  if (lead !== undefined) {
    made.classList.add("aligned");
    made.style.setProperty("--hang", `${lead.length}ch`);
  } else if (spans[0]?.style === "strong" && /^(about |\w+ = )?-?\d.{0,60}$/.test(text)) {
    made.classList.add("figure-line");
  }
  return made;
}

function part(shown: Part, command: string): HTMLElement | undefined {
  switch (shown.kind) {
    case "line":
    case "prose":
      return line(shown.spans, shown.kind === "prose" || GUIDES.includes(command));
    case "table":
      return element("div", { class: "figure" }, table(shown, `Table from ${command}`));
    case "sequence":
      return sequence(shown);
    case "blocks":
      return blocks(shown.blocks);
    case "answer":
    case "chart":
      return undefined;
  }
}

/** A setting or a one-line answer folds its chart away. So does a phone, if a table has bars. */
function opensChart({ isSetting, parts }: Report): boolean {
  const hasBars = parts.some((each) => each.kind === "table" && each.bars.length > 0);
  const isNarrow = matchMedia("(width < 50rem)").matches;
  const hasFigure = parts.some(({ kind }) => kind === "chart") || (hasBars && !isNarrow);
  const hasPlainTable = !hasBars && parts.some(({ kind }) => kind === "table");
  return !isSetting && (hasFigure || hasPlainTable);
}

/** A button that puts a picture in the figure, and takes it away again. */
function pictureButton(
  text: string,
  figure: HTMLElement,
  draw: () => HTMLElement,
  isOpen: boolean,
): HTMLElement {
  let picture: HTMLElement | undefined;
  const setOpen = (opens: boolean) => {
    picture?.remove();
    picture = opens ? figure.appendChild(draw()) : undefined;
    made.setAttribute("aria-expanded", String(opens));
  };
  const made = button({ icon: "chart", text, class: "small" }, () => {
    setOpen(!picture);
    reveal(picture, "nearest");
  });

  setOpen(isOpen);
  return made;
}

function downloadButton(text: string, name: string, onClick: (name: string) => void): HTMLElement {
  const label = `${text}: download ${name}`;
  return button({ icon: "download", text, label, class: "small" }, () => onClick(name));
}

function actions(shown: Report, figure: HTMLElement, downloadRows: RowsDownloader): HTMLElement[] {
  const { command, charts, sheet, csv, rows } = shown;
  const ready = (content: string) => (name: string) => download(name, content);
  const buttons: HTMLElement[] = [];

  const slide = charts.at(-1);
  if (slide !== undefined) {
    buttons.push(pictureButton("Chart", figure, () => chart(charts), opensChart(shown)));
    buttons.push(downloadButton("SVG", `${command}.svg`, ready(slide)));
  }
  if (sheet !== null) {
    buttons.push(pictureButton("Preview", figure, () => sheetPreview(sheet), false));
    buttons.push(downloadButton("Sheet to print", `${command}.svg`, ready(sheet)));
  }

  const made = rows === null ? undefined : (name: string) => downloadRows(rows, name);
  const onCsv = csv === null ? made : ready(csv);
  if (onCsv) {
    buttons.push(downloadButton("CSV", `${command}.csv`, onCsv));
  }
  if (made) {
    buttons.push(downloadButton("Workbook", `${command}.xlsx`, made));
  }
  return buttons;
}

export function report(shown: Report, downloadRows: RowsDownloader): HTMLElement {
  const { command, parts } = shown;
  const body = element(
    "div",
    { class: "report-body" },
    ...parts.map((each) => part(each, command)),
  );

  // The chart stands beside the table with bars, or else beside the first, or else at the end.
  const figure =
    body.querySelector<HTMLElement>(".figure:has(.bar-cell)") ??
    body.querySelector<HTMLElement>(".figure") ??
    body.appendChild(element("div", { class: "figure" }));

  const buttons = actions(shown, figure, downloadRows);
  return element(
    "div",
    { class: "report" },
    ...parts.filter((each) => each.kind === "answer").map(answer),
    body,
    buttons.length > 0 && element("div", { class: "actions" }, ...buttons),
  );
}

/** A report in a few words, for a screen reader. */
export function summary({ parts }: Report): string {
  const words = parts.map((each) => {
    switch (each.kind) {
      case "answer":
        return `The ${each.label} is ${each.readings[0] ?? ""}.`;
      case "line":
      case "prose":
        return plainText(each.spans);
      case "table":
        return `A table of ${each.columns[0]?.cells.length ?? 0} rows.`;
      case "sequence":
        return each.pieces.map(({ text }) => text).join(" ");
      case "blocks":
        return `${each.blocks.length} blocks.`;
      case "chart":
        return "A chart.";
    }
  });
  return words.join(" ");
}
