// What crosses between the page, the worker and the Rust in `engine/`.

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

export type Part =
  { kind: "line" | "prose"; spans: Styled[] } | TablePart | SequencePart | { kind: "chart" };

export interface Report {
  kind: "report";
  command: string;
  isSetting: boolean;
  parts: Part[];
  /** The chart, and the sheet of blocks to print, are SVG. */
  downloads: Record<"csv" | "chart" | "sheet", string | null>;
}

/** One thing that a run shows. */
export type Output =
  | Report
  | { kind: "echo"; code: string }
  | { kind: "json"; text: string; isCut: boolean }
  | { kind: "warning"; message: string }
  | { kind: "file"; name: string };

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
  show(output: string): void;
  mayGoOn(done: number, total: number | undefined): boolean;
  fileNames(): string[];
  read(name: string): Uint8Array | undefined;
  write(name: string, bytes: Uint8Array<ArrayBuffer>): void;
  randomSeed(): bigint;
}

/** A session as plain data: the script that makes it again, as `save` writes it. */
export type SavedSession = string;

export function randomSeed(): bigint {
  return new DataView(crypto.getRandomValues(new Uint8Array(8)).buffer).getBigUint64(0);
}

/** A session, and the files that it can see. */
export interface Context {
  session: SavedSession;
  files: ReadonlyMap<string, Blob>;
}

export interface Script {
  /** What errors call it. */
  name: string;
  text: string;
  /** Whether each statement is shown before its result. */
  echo: boolean;
}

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
  | { kind: "run"; context: Context; script: Script; lease: string }
  | { kind: "assist"; context: Context; before: string };

/** A `run` or an `assist` gets one answer, in turn. The other messages come during a run. */
export type Message =
  | { kind: "answer"; answer: Outcome | Assistance }
  | { kind: "output"; output: Output }
  | { kind: "progress"; progress: Progress }
  | { kind: "wrote"; name: string; blob: Blob };
