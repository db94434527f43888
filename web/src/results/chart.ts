// Pictures, which the library draws as SVG.

import { element, scroller } from "../dom";

/** The pixels under which no text is shrunk. A drawing that would need less scrolls. */
const SMALLEST_TYPE = 12;
/** The least and the greatest scale at which a drawing suits the text around it. */
const SCALES = { least: 0.85, greatest: 1.1 };

/** The library wrote this SVG, and escaped every name in it. */
function parsed(svg: string): HTMLElement {
  return new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
}

function widthOf(svg: string): number {
  return Number(/viewBox="0 0 ([\d.]+)/.exec(svg)?.[1]);
}

function drawing(svg: string): HTMLElement {
  const made = parsed(svg);
  const sized = [made, ...made.querySelectorAll("[font-size]")];
  const typeSize = Math.min(...sized.map((part) => Number(part.getAttribute("font-size"))));
  made.style.minWidth = `${(widthOf(svg) * SMALLEST_TYPE) / typeSize}px`;
  made.style.maxWidth = `${(widthOf(svg) * SCALES.greatest) / 16}rem`;
  return made;
}

/** Shows the widest of a chart's drawings that has room. They are given from the narrowest. */
export function chart(drawings: string[]): HTMLElement {
  // Unlike the chart's own box, these keep their height when the drawing changes.
  const ruler = element("div");
  const rem = element("div", { style: "width: 1rem" });
  const paper = element("div");
  let shown: string | undefined;

  const observer = new ResizeObserver(() => {
    const room = (ruler.offsetWidth * 16) / rem.offsetWidth;
    const fitting = drawings.findLast((svg) => widthOf(svg) * SCALES.least <= room) ?? drawings[0];
    if (fitting !== undefined && fitting !== shown && room > 0) {
      shown = fitting;
      paper.replaceChildren(drawing(fitting));
    }
  });
  observer.observe(ruler);
  observer.observe(rem);
  return scroller("chart", "Chart", element("div", {}, ruler, rem, paper));
}

/** A sheet to print, made small. Its own styles would set the size of this page's paper. */
export function sheetPreview(svg: string): HTMLElement {
  const made = parsed(svg);
  made.querySelector("style")?.remove();
  return scroller("sheet", "The sheet to print", made);
}
