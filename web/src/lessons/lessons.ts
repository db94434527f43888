// The list of lessons, and the one that is open.

import { element } from "../dom";
import type { Runner } from "../runner";
import type { Shelf } from "../store/shelf";
import { LessonView } from "./lesson";
import type { Outline } from "./outline";
import { loadProgress } from "./progress";

function card({ name, title, subtitle, steps }: Outline, done: number): HTMLElement {
  const progress = done < steps.length ? `${done} of ${steps.length} steps done` : "Finished";
  return element(
    "a",
    { class: "card", href: `#lesson=${name}` },
    element("span", { class: "card-title" }, title),
    element("span", { class: "faint" }, subtitle),
    done > 0 && element("span", { class: "card-progress" }, progress),
  );
}

export class Lessons {
  readonly element = element("div", { class: "lessons" });
  /** The lesson that was last on show, unless the list was. */
  current: LessonView | undefined;

  readonly #opened = new Map<string, Promise<LessonView>>();
  /** The name that was asked for last. */
  #wanted: string | undefined;
  #scrolledTo = 0;

  constructor(
    private readonly outlines: Outline[],
    private readonly done: Shelf<number>,
    private readonly runner: Runner,
  ) {}

  hide(): void {
    if (!this.element.hidden) {
      this.#scrolledTo = this.element.scrollTop;
    }
    this.element.hidden = true;
  }

  /** Shows a lesson, or the list if there is none of that name. */
  async show(name: string | undefined): Promise<void> {
    this.element.hidden = false;
    this.#wanted = name;
    const lesson = await this.#open(name);
    if (name !== this.#wanted) {
      return;
    }
    if (lesson && lesson === this.current) {
      this.element.scrollTop = this.#scrolledTo;
      return;
    }

    this.runner.stopAll();
    this.current = lesson;
    this.element.replaceChildren(lesson?.element ?? this.#contents());
    this.element.scrollTop = 0;
    this.element.querySelector<HTMLElement>(".title")?.focus({ preventScroll: true });
    await lesson?.resume();
  }

  #open(name: string | undefined): Promise<LessonView> | undefined {
    const place = this.outlines.findIndex((known) => known.name === name);
    const [lesson, next] = [this.outlines[place], this.outlines[place + 1]];
    if (!lesson) {
      return undefined;
    }
    const load = async () =>
      new LessonView(lesson, next, await loadProgress(lesson.name, this.done), this.runner);
    const opened = this.#opened.get(lesson.name) ?? load();
    this.#opened.set(lesson.name, opened);
    return opened;
  }

  #contents(): HTMLElement {
    const cards = this.outlines.map((lesson) =>
      element("li", {}, card(lesson, this.done.all.get(lesson.name) ?? 0)),
    );
    const lead = "Each takes a few minutes. Run it a step at a time, and change any line you like.";
    return element(
      "div",
      { class: "column contents" },
      element("h2", { class: "title", tabindex: "-1" }, "Lessons"),
      element("p", { class: "lead" }, lead),
      element("ol", { class: "cards" }, ...cards),
    );
  }
}
