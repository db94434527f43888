// Building elements. A string is always text, and never markup.

type Child = Node | string | false | null | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, value);
  }
  made.append(...children.filter((child) => typeof child === "string" || child instanceof Node));
  return made;
}

/** Strokes on a grid of 24 by 24. */
const ICONS = {
  run: "M8 5.5v13l10.5-6.5z",
  stop: "M7 7h10v10H7z",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14",
  open: "M12 15V4M7.5 8.5 12 4l4.5 4.5M5 19.5h14",
  chart: "M6 19v-7m6 7V5m6 14V9",
  edit: "M5 19l1-4.5L16 4.5 19.5 8l-10 10z",
  file: "M6 3.5h8l4.5 4.5v12.5H6zM13.5 3.5v5h5",
  share:
    "M10 14l4-4M8.5 11 6 13.5a3.2 3.2 0 0 0 4.5 4.5l2.5-2.5M15.5 13l2.5-2.5A3.2 3.2 0 0 0 13.5 6L11 8.5",
  size: "M2.5 19l3.5-9 3.5 9m-6-2.5h5M11 19l5.25-14 5.25 14m-9-4h7.5",
  theme: "M19.5 14.5A8 8 0 0 1 9.5 4.5a8 8 0 1 0 10 10z",
  restart: "M5 12a7 7 0 1 0 2.5-5.4M5 4v4.5h4.5",
  close: "M6 6l12 12M18 6 6 18",
  next: "M5 12h14m-5.5-5.5L19 12l-5.5 5.5",
};

export type IconName = keyof typeof ICONS;

export function icon(name: IconName): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const path = document.createElementNS(namespace, "path");
  path.setAttribute("d", ICONS[name]);

  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}

interface ButtonLook {
  icon: IconName;
  /** The visible words. Without them it is only an icon. */
  text?: string;
  /** Its name for a screen reader and a tooltip, if the text does not say enough. */
  label?: string;
  class?: string;
  /** Whether a double click presses it twice. */
  repeats?: boolean;
}

export function button(look: ButtonLook, onClick: () => void): HTMLButtonElement {
  const made = element(
    "button",
    { type: "button", class: `button ${look.class ?? ""}` },
    icon(look.icon),
    look.text !== undefined && element("span", {}, look.text),
  );
  if (look.label !== undefined) {
    made.setAttribute("aria-label", look.label);
    made.title = look.label;
  }
  if (look.repeats) {
    made.addEventListener("click", onClick);
  } else {
    onSingleClick(made, onClick);
  }
  return made;
}

/** Ignores the second click of a double click, which may land on what the first has put there. */
export function onSingleClick(target: HTMLElement, onClick: () => void): void {
  // Nor does that click take the focus.
  target.addEventListener("mousedown", (event) => {
    if (event.detail > 1) {
      event.preventDefault();
    }
  });
  target.addEventListener("click", ({ detail }) => {
    if (detail < 2) {
      onClick();
    }
  });
}

/** Scrolls to an element, once the charts around it have been drawn. */
export function reveal(target: Element | null | undefined, block: ScrollLogicalPosition): void {
  requestAnimationFrame(() => requestAnimationFrame(() => target?.scrollIntoView({ block })));
}

/** A box that scrolls, and that the keyboard can reach in order to scroll it. */
export function scroller(className: string, label: string, content: Node): HTMLElement {
  const attributes = { class: className, role: "group", "aria-label": label, tabindex: "0" };
  return element("div", attributes, content);
}

export function dialog(title: string, ...content: Child[]): HTMLDialogElement {
  const close = button({ icon: "close", label: "Close", class: "quiet" }, () => made.close());
  const heading = element("div", { class: "dialog-heading" }, element("h2", {}, title), close);
  const made = element("dialog", { "aria-label": title }, heading, ...content);
  return made;
}

/** What a screen reader is told as it happens. */
export const announcer = element("div", { class: "unseen", role: "status" });

export function announce(message: string): void {
  announcer.replaceChildren(element("p", {}, message));
}

export function download(name: string, content: BlobPart): void {
  // A type that no browser shows keeps a user's file from ever opening as a page of this site.
  const address = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** Asks the user for files. */
export function chooseFiles(options: { multiple: boolean }, take: (files: File[]) => void): void {
  const input = element("input", { type: "file" });
  input.multiple = options.multiple;
  input.addEventListener("change", () => take([...(input.files ?? [])]));
  input.click();
}
