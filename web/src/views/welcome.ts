// What the prompt shows first.

import { element, icon, onSingleClick } from "../dom";
import { EXAMPLES } from "../examples";
import { highlighted } from "../results/text";

export function welcome(run: (code: string) => void): HTMLElement {
  const cards = EXAMPLES.map(({ question, code }) => {
    const card = element(
      "button",
      { type: "button", class: "card" },
      element("span", { class: "card-title" }, question),
      highlighted(code),
    );
    onSingleClick(card, () => run(code));
    return element("li", {}, card);
  });

  const lead =
    "Ask about dice, cards, loot tables or a game of your own, and get the exact answer. " +
    "Pick a question, or type one below.";
  const greeting = element(
    "div",
    {},
    element("h2", { class: "title" }, "What are the chances?"),
    element("p", { class: "lead" }, lead),
  );
  return element(
    "section",
    { class: "welcome" },
    element("div", { class: "hero" }, greeting, element("img", { src: "two-dice.svg", alt: "" })),
    element("ul", { class: "cards", "aria-label": "Examples" }, ...cards),
    element(
      "p",
      { class: "onward" },
      element("a", { href: "#lessons" }, "Take a lesson", icon("next")),
      element("a", { href: "#script" }, "Write a rule of your own", icon("next")),
    ),
  );
}
