// Running scripts one at a time, with their results, their files and their Stop button.

import { announce, download, element, icon, onSingleClick } from "./dom";
import type { Engine, Listener } from "./engine/engine";
import type {
  Assistance,
  Bytes,
  Origin,
  Outcome,
  RowsJob,
  SavedSession,
  Script,
} from "./engine/types";
import type { Files } from "./files";
import { notify } from "./notices";
import type { Results } from "./results/results";
import { allWritten } from "./store/database";

/** The files of one run that download by themselves. Each has a button as well. */
const MOST_DOWNLOADS = 5;

/**
 * What began a run. One that the page began, as for a link, downloads nothing. One that only brings
 * back a lesson's results leaves the files as they are, too.
 */
export type Cause = "user" | "page" | "reload";

export interface Run {
  session: SavedSession;
  script: Script;
  results: Results;
  cause: Cause;
  stop: AbortSignal;
  /** Hears, during long work, of the session that the finished statements have left. */
  onCheckpoint?: (session: SavedSession) => void;
}

export class Runner {
  /** The turn that is running, and then those that wait. */
  readonly #turns: AbortController[] = [];
  #lastTurn: Promise<unknown> = Promise.resolve();
  readonly #watchers = new Set<() => void>();

  constructor(
    private readonly engine: Engine,
    private readonly files: Files,
  ) {}

  get isBusy(): boolean {
    return this.#turns.length > 0;
  }

  stop(): void {
    this.#turns[0]?.abort();
  }

  /** Stops what waits too. */
  stopAll(): void {
    for (const turn of this.#turns) {
      turn.abort();
    }
  }

  assist(session: SavedSession, before: string): Promise<Assistance | undefined> {
    return this.engine.assist({ session, files: this.files.forWorker }, before);
  }

  /** Does a task once all earlier ones have ended. Its turn ends when its work is stored. */
  inTurn<Value>(task: (stop: AbortSignal) => Promise<Value> | Value): Promise<Value> {
    const turn = new AbortController();
    this.#turns.push(turn);
    this.#tellWatchers();

    const done = this.#lastTurn
      .then(() => task(turn.signal))
      .finally(allWritten)
      .finally(() => {
        this.#turns.shift();
        this.#tellWatchers();
      });
    this.#lastTurn = Promise.allSettled([done]);
    return done;
  }

  /** Runs a script, within a turn. */
  async run({ session, script, results, cause, stop, onCheckpoint }: Run): Promise<Outcome> {
    const unsaved = new Map<string, Bytes>();
    const saveFiles = () => {
      for (const [name, bytes] of unsaved) {
        this.files.shelf.set(name, { bytes, isAdded: false });
      }
      unsaved.clear();
    };
    const filesBefore = new Map(this.files.shelf.all);
    const origin: Origin = { session, script, files: new Map(), seeds: [] };
    results.origin = origin;

    const listener: Listener = (message) => {
      switch (message.kind) {
        case "progress":
          results.showProgress(message.progress);
          break;
        case "checkpoint":
          saveFiles();
          onCheckpoint?.(message.session);
          break;
        case "seed":
          origin.seeds.push(message.seed);
          break;
        case "read": {
          const file = filesBefore.get(message.name);
          if (file) {
            origin.files.set(message.name, file.bytes);
          }
          break;
        }
        case "output": {
          const { output } = message;
          results.add(output);
          if (output.kind === "file" && output.bytes && cause !== "reload") {
            unsaved.set(output.name, output.bytes);
          }
        }
      }
    };

    const context = { session, files: this.files.forWorker };
    const outcome: Outcome = stop.aborted
      ? { ending: { kind: "stopped" }, session }
      : await this.engine.run(context, { kind: "script", script }, listener, stop);

    results.end(outcome.ending);
    announce(results.summary(outcome.ending));
    saveFiles();
    if (cause === "user") {
      const written = results.outputs.filter((output) => output.kind === "file");
      for (const { name, bytes } of written.slice(0, MOST_DOWNLOADS)) {
        download(name, bytes ?? "");
      }
    }
    return outcome;
  }

  /** Makes a file of a result's rows, in the form that its name asks for, and downloads it. */
  async downloadRows(job: RowsJob): Promise<void> {
    const listener: Listener = (message) => {
      if (message.kind === "output" && message.output.kind === "file") {
        download(job.name, message.output.bytes ?? "");
      }
    };
    const context = { session: "", files: this.files.forWorker };
    const { ending } = await this.inTurn((stop) => this.engine.run(context, job, listener, stop));
    if (ending.kind === "failed") {
      const { message, help } = ending.mistake;
      notify(help === null ? `Error: ${message}.` : `Error: ${message}; ${help}.`);
    }
  }

  /** A button that says Run, and Stop during a run. `then` follows a click on either. */
  button(subject: string, onRun: () => void, then?: () => void): HTMLButtonElement {
    const made = element("button", { type: "button", class: "button run" });
    onSingleClick(made, () => {
      if (this.isBusy) {
        this.stop();
      } else {
        onRun();
      }
      then?.();
    });

    const update = () => {
      const verb = this.isBusy ? "Stop" : "Run";
      made.replaceChildren(icon(this.isBusy ? "stop" : "run"), verb);
      made.setAttribute("aria-label", `${verb} ${subject}`);
      made.classList.toggle("stop", this.isBusy);
    };
    this.#watchers.add(update);
    update();
    return made;
  }

  #tellWatchers(): void {
    for (const watcher of this.#watchers) {
      watcher();
    }
  }
}
