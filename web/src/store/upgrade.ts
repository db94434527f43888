// What the page of the first release stored, which is version 1 of the store.

import type { Output, Report, SavedSession } from "../engine/types";
import type { StoredFile } from "../files";
import { changeName, type StepChange } from "../lessons/progress";
import type { Outline } from "../lessons/outline";
import { firstReleaseScript, firstReleaseSession } from "../saved";
import { newId, read, readUnder, warnOfLoss, write, type Change } from "./database";
import { labelKey, papersPath, runsPath, type Label, type Papers, type PastRun } from "./desk";

const VERSION = 2;

interface OldReport extends Pick<Report, "kind" | "command" | "isSetting" | "parts"> {
  downloads: Record<"csv" | "chart" | "sheet", string | null>;
}

interface OldRun extends Omit<PastRun, "outputs"> {
  outputs: (Exclude<Output, Report> | OldReport)[];
}

/** The user's own work, or their work on one link. */
interface OldWork {
  transcript?: { session: { seed: string; statements: string }; runs: OldRun[] };
  history?: string[];
  draft?: string;
  script?: string;
  files?: Map<string, Blob>;
}

interface OldProgress {
  done: number;
  /** By the step's place. */
  changes: Record<number, string>;
}

/** Names that sort in this order, and before any that is made today. */
function oldId(place: number): string {
  return String(place).padStart(6, "0");
}

function upgradedRun({ script, outputs, ending }: OldRun): PastRun {
  const upgraded = outputs.map((output): Output => {
    if (output.kind !== "report") {
      return output;
    }
    const { downloads, ...report } = output;
    const { csv, chart, sheet } = downloads;
    return { ...report, csv, sheet, charts: chart === null ? [] : [chart], rows: null };
  });
  if (ending.kind === "failed") {
    ending.mistake.suggestions = [];
  }
  return { script, outputs: upgraded, ending };
}

async function upgradedWork(owner: string, old: OldWork): Promise<Change[]> {
  const changes: Change[] = [];
  const desk = newId();
  const runs = (old.transcript?.runs ?? []).map(upgradedRun);

  const written = runs.flatMap((run) => run.outputs).filter((output) => output.kind === "file");
  for (const [name, blob] of old.files ?? []) {
    const bytes = new Uint8Array(await blob.arrayBuffer());
    const lastWriting = written.findLast((output) => output.name === name);
    if (lastWriting) {
      lastWriting.bytes = bytes;
    }
    changes.push([["files", owner, name], { bytes, isAdded: !lastWriting } satisfies StoredFile]);
  }

  const session: SavedSession | undefined =
    old.transcript && firstReleaseSession(old.transcript.session);
  const papers: Partial<Papers> = { session, draft: old.draft };
  if (old.script !== undefined) {
    papers.script = { name: "script.tetro", text: firstReleaseScript(old.script) };
  }
  const label: Label = {
    changed: Date.now(),
    excerpt: runs.at(-1)?.script.text.slice(0, 80) ?? "",
  };

  changes.push([labelKey(owner, desk), label]);
  for (const [name, value] of Object.entries(papers)) {
    changes.push([[...papersPath(owner, desk), name], value]);
  }
  runs.forEach((run, place) => changes.push([[...runsPath(owner, desk), oldId(place)], run]));
  old.history?.forEach((line, place) => changes.push([["history", owner, oldId(place)], line]));
  return changes;
}

/** Steps have moved since. A change stays with its place if the same command stands there. */
function upgradedProgress(name: string, old: OldProgress, lesson: Outline | undefined): Change[] {
  const command = (code: string) => /^\w*/.exec(code)?.[0];
  const changes = Object.entries(old.changes).map(([place, code]): Change => {
    const written = lesson?.steps[Number(place)]?.code ?? "";
    const original = command(written) === command(code) ? written : "";
    const change: StepChange = { code, ran: code };
    return [["changes", name, changeName(Number(place), original)], change];
  });
  return [[["done", name], old.done], ...changes];
}

async function upgrades(lessons: Outline[]): Promise<Change[]> {
  const changes: Change[] = [];
  const works = new Map<string, OldWork>();

  for (const kind of ["own", "shared"]) {
    for (const [rest, value] of await readUnder([kind])) {
      const [field = "", link] = rest.toReversed();
      const owner = link === undefined ? "" : `#${firstReleaseScript(link)}`;
      works.set(owner, { ...works.get(owner), [field]: value });
      changes.push([[kind, ...rest]]);
    }
  }
  for (const [owner, work] of works) {
    changes.push(...(await upgradedWork(owner, work)));
  }

  for (const [[name = ""], progress] of await readUnder<OldProgress>(["lesson"])) {
    const lesson = lessons.find((known) => known.name === name);
    changes.push([["lesson", name]], ...upgradedProgress(name, progress, lesson));
  }
  for (const setting of ["theme", "text size"]) {
    changes.push([[setting]], [["settings", setting], await read([setting])]);
  }
  return changes;
}

/** Brings the store up to date, all at once or not at all. */
export async function upgradeStore(lessons: Outline[]): Promise<void> {
  const version = (await read<number>(["version"])) ?? 1;
  if (version > VERSION) {
    throw new Error("your work was stored by a later version of this page");
  }
  if (version < VERSION) {
    const upgrade = async () => write([...(await upgrades(lessons)), [["version"], VERSION]]);
    await upgrade().catch(warnOfLoss);
  }
}
