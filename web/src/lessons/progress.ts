// What is kept of a learner's work on a lesson.

import { Shelf } from "../store/shelf";

export interface StepChange {
  /** The code in the editor. */
  code: string;
  /** The code that was run last, which the results on show came from. */
  ran: string;
}

export interface Progress {
  /** The number of steps that have been run, for each lesson. */
  done: Shelf<number>;
  changes: Shelf<StepChange>;
  /** The lines that were entered under "Your turn". */
  entries: Shelf<string>;
}

/** It has the step's own code in it, so that a change never lands on a step that was rewritten. */
export function changeName(place: number, original: string): string {
  return `${place} ${original}`;
}

export async function loadProgress(lesson: string, done: Shelf<number>): Promise<Progress> {
  return {
    done,
    changes: await Shelf.load(["changes", lesson]),
    entries: await Shelf.load(["entries", lesson]),
  };
}
