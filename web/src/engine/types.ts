// What crosses between the page, the worker and the Rust in `engine/`.

import type { Checkpoint, Rows } from "../../generated/engine";

export type Bytes = Uint8Array<ArrayBuffer>;

/** Text, and the CSS class of its style. */
export interface Styled {
  text: string;
  style: string;
}

export interface TablePart {
  kind: "table";
  columns: { heading: string; onLeft: boolean; cells: Styled[] }[];
  /** Each row's bar, as a share of the longest. Empty if the table has none. */
  bars: number[];
  leftOut: number;
}

export interface SequencePart {
  kind: "sequence";
  pieces: Styled[];
  /** Whether each name is one character. */
  joined: boolean;
  leftOut: number;
}

export interface AnswerPart {
  kind: "answer";
  label: string;
  /** The plainest comes first. */
  readings: string[];
}

export type Part =
  | { kind: "line" | "prose"; spans: Styled[] }
  | TablePart
  | SequencePart
  | AnswerPart
  | { kind: "blocks"; blocks: Styled[][] }
  | { kind: "chart" };

export interface Report {
  kind: "report";
  command: string;
  isSetting: boolean;
  parts: Part[];
  /** Its chart as SVG, in rising widths. */
  charts: string[];
  /** Its blocks to print, as SVG. */
  sheet: string | null;
  /** Its rows, if they are few enough to keep. */
  csv: string | null;
  /** Which of its run's tables it has, if any. */
  rows: RowsId | null;
}

export interface RowsId {
  run: string;
  place: number;
}

/** One thing that a run shows. */
export type Output =
  | Report
  | { kind: "echo"; code: string }
  | { kind: "json"; text: string; isCut: boolean }
  | { kind: "warning"; message: string }
  /** The first release did not keep the bytes. */
  | { kind: "file"; name: string; bytes?: Bytes };

/** A stretch of a script, with the script's name and all its text. */
export interface Spot {
  script: string;
  text: string;
  from: number;
  to: number;
}

/** A mended statement, and what it replaces in the text of the mistake's spot. */
export interface Suggestion {
  from: number;
  to: number;
  text: string;
}

export interface Mistake {
  message: string;
  help: string | null;
  spot: Spot | null;
  suggestions: Suggestion[];
  callers: string[];
}

export type Ending = { kind: "done" } | { kind: "stopped" } | { kind: "failed"; mistake: Mistake };

/** A failure of the page's own, which lies in no script. */
export function failure(message: string, help: string): Ending {
  return { kind: "failed", mistake: { message, help, spot: null, suggestions: [], callers: [] } };
}

export interface Completions {
  from: number;
  words: string[];
}

export interface Hint {
  text: string;
  /** Whether it can be taken into the line as it is. */
  isLiteral: boolean;
}

/** What the worker lends to the engine for a run. */
export interface Browser {
  /** These two take over the engine's objects that they are given. */
  show(output: string, rows: Rows | undefined): void;
  completed(checkpoint: Checkpoint): void;
  mayGoOn(done: number, total: number | undefined): boolean;
  fileNames(): string[];
  isAdded(name: string): boolean;
  namesake(path: string): string | undefined;
  read(name: string): Uint8Array | undefined;
  write(name: string, bytes: Bytes): void;
  randomSeed(): bigint;
}

/** A session as plain data: the script that makes it again, as `save` writes it. */
export type SavedSession = string;

export function randomSeed(): bigint {
  return new DataView(crypto.getRandomValues(new Uint8Array(8)).buffer).getBigUint64(0);
}

export type FileSet = ReadonlyMap<string, { blob: Blob; isAdded: boolean }>;

/** A session, and the files that it can see. */
export interface Context {
  session: SavedSession;
  files: FileSet;
}

export interface Script {
  /** What errors call it. */
  name: string;
  text: string;
  /** Whether each statement is shown before its result. */
  echo: boolean;
}

/** All that a run rested on, from which its results can be made again. */
export interface Origin {
  session: SavedSession;
  script: Script;
  /** The files that it read, as they were then. */
  files: Map<string, Bytes>;
  /** The random seeds that it drew. */
  seeds: bigint[];
}

/** A file to make of a report's rows. */
export interface RowsJob {
  kind: "rows";
  id: RowsId;
  /** What the report showed. */
  parts: Part[];
  name: string;
  origin: Origin | undefined;
}

/** Work that can be stopped. */
export type Job = { kind: "script"; script: Script } | RowsJob;

export interface Outcome {
  ending: Ending;
  session: SavedSession;
}

export interface Progress {
  isRestoring: boolean;
  /** From 0 to 1, if the end is known. */
  share: number | undefined;
}

export interface Assistance {
  completions: Completions;
  hint: Hint | undefined;
}

export type Request =
  | { kind: "start"; module: WebAssembly.Module }
  | { kind: "run"; context: Context; job: Job; lease: string }
  | { kind: "assist"; context: Context; before: string };

/** A `run` or an `assist` gets one answer, in turn. The other messages come during a run. */
export type Message =
  | { kind: "answer"; answer: Outcome | Assistance }
  | { kind: "output"; output: Output }
  | { kind: "progress"; progress: Progress }
  | { kind: "checkpoint"; session: SavedSession }
  | { kind: "read"; name: string }
  | { kind: "seed"; seed: bigint };
