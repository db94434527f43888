// The bar at the top: the views, and what applies to them all.

import { announce, button, element } from "../dom";
import type { View } from "../links";
import { Shelf } from "../store/shelf";

/** In percent. The larger are for a projector. */
const TEXT_SIZES = [100, 125, 150];

const TABS: [View, string][] = [
  ["prompt", "Prompt"],
  ["script", "Script"],
  ["lessons", "Lessons"],
];

/** The text size, and the theme. */
type Settings = Shelf<number | string>;

function applySettings({ all }: Settings): void {
  document.documentElement.style.fontSize = `${all.get("text size") ?? 100}%`;
  document.documentElement.dataset.theme = String(all.get("theme") ?? "system");
}

function sizeButton(settings: Settings): HTMLElement {
  return button(
    { icon: "size", label: "Change the text size", class: "quiet", repeats: true },
    () => {
      const present = Number(settings.all.get("text size") ?? 100);
      const size = TEXT_SIZES.find((larger) => larger > present) ?? 100;
      settings.set("text size", size);
      announce(`Text size ${size}%.`);
    },
  );
}

function themeButton(settings: Settings): HTMLElement {
  return button(
    { icon: "theme", label: "Switch between light and dark", class: "quiet", repeats: true },
    () => {
      const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
      settings.set("theme", settings.all.get("theme") === opposite ? "system" : opposite);
    },
  );
}

export interface Header {
  element: HTMLElement;
  showTabs(current: View, addresses: Record<View, string>): void;
}

export async function createHeader(onFiles: () => void, onShare: () => void): Promise<Header> {
  const settings: Settings = await Shelf.load(["settings"]);
  settings.onChange = () => applySettings(settings);
  settings.onChange();

  const tabs = TABS.map(([view, name]) => ({ view, link: element("a", {}, name) }));
  const made = element(
    "header",
    {},
    element("h1", {}, element("img", { src: "icon.svg", alt: "" }), element("span", {}, "tetro")),
    element("nav", { "aria-label": "Views" }, ...tabs.map(({ link }) => link)),
    element(
      "div",
      { class: "tools" },
      sizeButton(settings),
      themeButton(settings),
      button({ icon: "file", text: "Files", label: "Files" }, onFiles),
      button({ icon: "share", text: "Share", label: "Share" }, onShare),
    ),
  );

  return {
    element: made,
    showTabs(current, addresses) {
      for (const { view, link } of tabs) {
        link.href = addresses[view];
        link.setAttribute("aria-current", view === current ? "page" : "false");
      }
    },
  };
}
