// A lesson, shown a step at a time.
//
// Each step runs in the session that the step before it left. Running a step again also runs the
// later ones that had been run, so that what is on the page always follows from its code.

import { button, element, icon } from "../dom";
import type { SavedSession } from "../engine/types";
import type { Cause, Runner } from "../runner";
import type { Stored } from "../store";
import type { Outline } from "./outline";
import { StepView } from "./step";

/** `demo` starts from this too, so that a lesson deals the same in both. */
const START: SavedSession = "seed 0";

export interface LessonProgress {
  /** The number of steps that have been run. */
  done: number;
  /** The learner's version of each step that they changed, by the step's place. */
  changes: Record<number, string>;
}

export class LessonView {
  readonly element: HTMLElement;
  readonly #steps: StepView[];
  readonly #meter = element("progress", { "aria-label": "Steps done" });
  readonly #footer: HTMLElement;

  constructor(
    private readonly outline: Outline,
    next: Outline | undefined,
    private readonly progress: Stored<LessonProgress>,
    private readonly runner: Runner,
  ) {
    this.#steps = outline.steps.map(
      (step, place) =>
        new StepView({
          step,
          number: place + 1,
          code: progress.value.changes[place] ?? step.code,
          runner,
          assistant: (before) => runner.assist(this.#sessionBefore(place), before),
          onRun: () => void this.#runFrom(place),
          onChange: () => this.#save(progress.value.done),
        }),
    );

    const onward = next
      ? element("a", { href: `#lesson=${next.name}` }, `Next: ${next.title}`, icon("next"))
      : element("a", { href: "#prompt" }, "Go to the prompt", icon("next"));
    this.#footer = element("p", { class: "onward" }, onward);

    const restart = button({ icon: "restart", text: "Begin again", class: "small" }, () => {
      this.#restart();
    });
    this.element = element(
      "article",
      { class: "lesson column" },
      element(
        "p",
        { class: "lesson-bar" },
        element("a", { href: "#lessons" }, "All lessons"),
        this.#meter,
        restart,
      ),
      element("h2", { class: "title", tabindex: "-1" }, outline.title),
      element("p", { class: "lead" }, outline.subtitle),
      ...this.#steps.map((step) => step.element),
      this.#footer,
    );
    this.#showAsFarAs(0);
  }

  /** The steps so far, as one script. */
  get script(): string {
    const shown = this.#steps.filter((step) => !step.element.hidden);
    const code = shown.map((step) => step.code).join("\n");
    return code.startsWith("seed ") ? code : `${START}\n${code}`;
  }

  /** Runs the steps that the learner had run before. */
  async resume(): Promise<void> {
    if (!this.#steps[0]?.after && !this.runner.isBusy) {
      await this.#runSteps(0, this.progress.value.done, "page");
    }
  }

  /** The last step is the learner's own. Like a prompt, it goes on from its last run. */
  #sessionBefore(place: number): SavedSession {
    const isLast = place === this.#steps.length - 1;
    const own = isLast ? this.#steps[place]?.after : undefined;
    return own ?? this.#steps[place - 1]?.after ?? START;
  }

  async #runFrom(place: number): Promise<void> {
    const step = this.#steps[place];
    if (!step || this.runner.isBusy) {
      return;
    }

    const isNew = place >= this.progress.value.done;
    const end = Math.max(place + 1, this.progress.value.done);
    const reached = await this.#runSteps(place, end, "user");

    if (isNew && reached > place) {
      this.#save(place + 1);
      this.#steps[place + 1]?.runButton.focus({ preventScroll: true });
    }
    if (isNew || step === this.#steps.at(-1)) {
      step.runButton.scrollIntoView({ block: "start" });
    }
  }

  /** Runs the steps up to `end`, or up to one that does not go through, and gives that place. */
  async #runSteps(start: number, end: number, cause: Cause): Promise<number> {
    for (const later of this.#steps.slice(start + 1)) {
      later.after = undefined;
    }

    let place = start;
    for (const step of this.#steps.slice(start, end)) {
      const session = this.#sessionBefore(place);
      const { ending } = await step.run(session, place === start ? cause : "page");
      if (ending.kind !== "done") {
        break;
      }
      place += 1;
    }
    this.#showAsFarAs(place);
    return place;
  }

  #showAsFarAs(current: number): void {
    const last = this.#steps.length - 1;
    this.#steps.forEach((step, place) => (step.element.hidden = place > current));
    this.#footer.hidden = current < last;
    this.#meter.value = Math.min(1, current / last);
  }

  #save(done: number): void {
    const versions = this.#steps.map((step, place) => [place, step.code] as const);
    const changed = versions.filter(([place, code]) => code !== this.outline.steps[place]?.code);
    this.progress.value = { done, changes: Object.fromEntries(changed) };
  }

  #restart(): void {
    const hasChanges = Object.keys(this.progress.value.changes).length > 0;
    if (this.runner.isBusy || (hasChanges && !confirm("Drop your changes to this lesson?"))) {
      return;
    }
    this.#save(0);
    for (const step of this.#steps) {
      step.reset();
    }
    this.#showAsFarAs(0);
  }
}
