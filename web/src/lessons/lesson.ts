// A lesson, shown a step at a time.
//
// Each step runs in the session that the step before it left. A run starts from the first step that
// was edited, and takes in the later ones that had been run, so the results follow from the code.

import { button, element, icon, reveal } from "../dom";
import type { SavedSession } from "../engine/types";
import { highlighted } from "../results/text";
import type { Cause, Runner } from "../runner";
import { askToPersist } from "../store/database";
import type { Outline } from "./outline";
import type { Progress } from "./progress";
import { StepView } from "./step";
import { TurnView } from "./turn";

/** `demo` starts from this too, so that a lesson deals the same in both. */
const START: SavedSession = "seed 0";

export class LessonView {
  readonly element: HTMLElement;
  readonly name: string;
  readonly #steps: StepView[];
  readonly #turn: TurnView;
  readonly #meter = element("progress", { "aria-label": "Steps done" });
  readonly #footer: HTMLElement;
  /** The most steps that have been run. One that fails or is stopped does not lower it. */
  #furthest: number;

  constructor(
    outline: Outline,
    next: Outline | undefined,
    private readonly progress: Progress,
    private readonly runner: Runner,
  ) {
    this.name = outline.name;
    this.#furthest = Math.min(progress.done.all.get(this.name) ?? 0, outline.steps.length);
    this.#steps = outline.steps.map(
      (step, place) =>
        new StepView({
          step,
          place,
          changes: progress.changes,
          runner,
          assistant: (before) => runner.assist(this.#sessionBefore(place), before),
          onRun: () => this.#runStep(place),
          onChange: () => this.#showProgress(),
        }),
    );
    this.#turn = new TurnView({
      passages: outline.closing,
      entries: progress.entries,
      runner,
      assistant: (before) => runner.assist(this.session ?? START, before),
      onEnter: (text) => this.#enter(text),
    });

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
      this.#strayChanges(),
      ...this.#steps.map((step) => step.element),
      this.#turn.element,
      this.#footer,
    );
    this.#showProgress();
  }

  /** The session that all the results on show have left, if there are any. */
  get session(): SavedSession | undefined {
    return this.#turn.after ?? this.#steps.findLast((step) => step.after)?.after;
  }

  /** The place of the first step that has yet to go through. */
  get #current(): number {
    const place = this.#steps.findIndex((step) => step.after === undefined);
    return place < 0 ? this.#steps.length : place;
  }

  /** Runs the steps that the learner had run before, and goes to the one after them. */
  async resume(): Promise<void> {
    await this.runner.inTurn(async (stop) => {
      const done = Math.min(this.progress.done.all.get(this.name) ?? 0, this.#furthest);
      if (done > this.#current) {
        await this.#runSteps(this.#current, done, stop);
      }
      if (this.#current > 0) {
        reveal((this.#steps[this.#current] ?? this.#turn).element, "nearest");
      }
    });
  }

  #sessionBefore(place: number): SavedSession {
    return this.#steps[place - 1]?.after ?? START;
  }

  #runStep(place: number): void {
    askToPersist();
    void this.runner.inTurn(async (stop) => {
      const isNew = place >= this.#furthest;
      await this.#catchUp(place, Math.max(place + 1, this.#furthest), stop);
      this.#steps[Math.min(place, this.#current)]?.revealResults(isNew ? "start" : "nearest");
    });
  }

  #enter(text: string): void {
    void this.runner.inTurn(async (stop) => {
      const end = this.#steps.length;
      if (this.#turn.after === undefined || this.#steps.some((step) => step.isEdited)) {
        await this.#catchUp(end, end, stop);
      }
      if (this.#turn.after === undefined) {
        this.#turn.type(text);
      } else {
        await this.#turn.enter(this.#turn.after, text, stop);
      }
    });
  }

  /** Runs the code on show, up to `end`: from the chosen step, or from an earlier one if need be. */
  async #catchUp(chosen: number, end: number, stop: AbortSignal): Promise<void> {
    const edited = this.#steps.findIndex((step) => step.isEdited);
    const start = Math.min(chosen, this.#current, edited < 0 ? chosen : edited);
    for (const step of this.#steps.slice(start, end)) {
      step.adoptEdits();
    }

    // A step that never ends must not be started again by a reload.
    const saveDone = () => this.progress.done.set(this.name, this.#current);
    await this.#runSteps(start, end, stop, chosen, saveDone);
  }

  /** Runs steps as far as one that does not go through, and after the last the learner's entries. */
  async #runSteps(
    start: number,
    end: number,
    stop: AbortSignal,
    chosen?: number,
    onProgress?: () => void,
  ): Promise<void> {
    const again: Cause = chosen === undefined ? "reload" : "page";
    for (const later of [...this.#steps.slice(start), this.#turn]) {
      later.after = undefined;
    }
    onProgress?.();

    for (let place = start; place < end && place === this.#current; place++) {
      const cause = place === chosen ? "user" : again;
      await this.#steps[place]?.run(this.#sessionBefore(place), cause, stop);
      onProgress?.();
    }
    this.#furthest = Math.max(this.#furthest, this.#current);
    this.#showProgress();

    if (this.#current === this.#steps.length) {
      await this.#turn.replay(this.#sessionBefore(this.#current), again, stop);
    }
  }

  #showProgress(): void {
    const current = this.#current;
    let edited: number | undefined;
    this.#steps.forEach((step, place) => {
      edited ??= step.isEdited ? place + 1 : undefined;
      step.markOutOfDate(edited);
      step.element.hidden = place > current;
    });
    this.#turn.element.classList.toggle("stale", edited !== undefined);
    this.#turn.element.hidden = this.#footer.hidden = current < this.#steps.length;
    this.#meter.value = current / this.#steps.length;
  }

  /** The learner's versions of steps that the lesson no longer has. */
  #strayChanges(): HTMLElement | undefined {
    const isStray = (name: string) => !this.#steps.some((step) => step.changeName === name);
    const strays = [...this.progress.changes.all].filter(([name]) => isStray(name));
    if (strays.length === 0) {
      return undefined;
    }
    return element(
      "div",
      { class: "callout strays" },
      element("p", {}, "You wrote these in an earlier version of this lesson:"),
      ...strays.map(([, { code }]) => highlighted(code)),
    );
  }

  #restart(): void {
    const { changes, entries, done } = this.progress;
    if (changes.all.size + entries.all.size > 0 && !confirm("Drop your changes to this lesson?")) {
      return;
    }
    this.runner.stopAll();
    void this.runner.inTurn(() => {
      for (const part of [...this.#steps, this.#turn]) {
        part.reset();
      }
      for (const name of [...changes.all.keys()]) {
        changes.set(name, undefined);
      }
      done.set(this.name, undefined);
      this.#furthest = 0;
      this.element.querySelector(".strays")?.remove();
      this.#showProgress();
      reveal(this.element, "start");
    });
  }
}
