// One tab's work: its script, its session and its results.
//
// Only the tab that has claimed a desk writes to it. A tab that finds the desk taken works on a
// copy, which is stored at its first change.

import type { Ending, Origin, Output, SavedSession, Script } from "../engine/types";
import { claim, isClaimed, lastDesk, setLastDesk } from "./claims";
import { keep, newId, readUnder, type Change, type Key } from "./database";

/** The runs whose results are kept, and the characters and bytes that all but the last may take. */
const MOST_RUNS = 100;
const MOST_SIZE = 8_000_000;
/** What the origins of runs may take, apart from that. */
const MOST_ORIGINS_SIZE = 16_000_000;

export interface ScriptText {
  /** The name that it is saved by. */
  name: string;
  text: string;
}

/** Each of these is a record. */
export interface Papers {
  script: ScriptText;
  /** The scripts that others have taken the place of, the latest last. */
  replaced: ScriptText[];
  /** The seed of the script's last run. */
  seed: string | null;
  /** The line that is being typed at the prompt. */
  draft: string;
  session: SavedSession;
}

export interface PastRun {
  script: Script;
  outputs: Output[];
  ending: Ending;
  origin?: Origin;
}

/** What the list of desks says of one. */
export interface Label {
  changed: number;
  /** The last thing that was run or written there. */
  excerpt: string;
}

export const labelKey = (owner: string, desk: string): Key => ["label", owner, desk];
export const papersPath = (owner: string, desk: string): Key => ["papers", owner, desk];
export const runsPath = (owner: string, desk: string): Key => ["runs", owner, desk];

async function readNamed<Value>(path: Key): Promise<[string, Value][]> {
  const records = await readUnder<Value>(path);
  return records.map(([[name = ""], value]) => [name, value]);
}

/** The desks of an owner, the last changed first. */
async function labels(owner: string): Promise<[string, Label][]> {
  const all = await readNamed<Label>(["label", owner]);
  return all.sort(([, one], [, other]) => other.changed - one.changed);
}

const sizes = new WeakMap<PastRun, number>();

function sizeOf(run: PastRun): number {
  const outputSize = (output: Output) =>
    output.kind === "file" ? (output.bytes?.length ?? 0) : JSON.stringify(output).length;
  const size =
    sizes.get(run) ?? run.outputs.reduce((sum, it) => sum + outputSize(it), run.script.text.length);
  sizes.set(run, size);
  return size;
}

function sizeOfOrigin({ session, files }: Origin): number {
  return [...files.values()].reduce((sum, bytes) => sum + bytes.length, session.length);
}

export class Desk {
  private constructor(
    private readonly owner: string,
    private readonly id: string,
    private isStored: boolean,
    private current: Papers,
    private readonly pastRuns: Map<string, PastRun>,
  ) {
    if (isStored) {
      claim(owner, id);
    }
  }

  /** This tab's desk, or else the one that was changed last, or else a blank one. */
  static async load(owner: string, blank: Papers): Promise<Desk> {
    const known = (await labels(owner)).map(([id]) => id);
    const id = known.find((each) => each === lastDesk(owner)) ?? known[0];
    if (id === undefined) {
      return new Desk(owner, newId(), false, blank, new Map());
    }

    const papers = { ...blank, ...Object.fromEntries(await readNamed(papersPath(owner, id))) };
    const runs = new Map(await readNamed<PastRun>(runsPath(owner, id)));
    const isFree = !isClaimed(id);
    return new Desk(owner, isFree ? id : newId(), isFree, papers, runs);
  }

  get papers(): Readonly<Papers> {
    return this.current;
  }

  get runs(): ReadonlyMap<string, PastRun> {
    return this.pastRuns;
  }

  update(papers: Partial<Papers>): void {
    this.current = { ...this.current, ...papers };
    const isFirst = !this.isStored;
    if (isFirst) {
      this.isStored = true;
      claim(this.owner, this.id);
    }

    const path = papersPath(this.owner, this.id);
    // All are written whenever the session is, which also mends a desk that another tab discarded.
    const changed = Object.entries(isFirst || "session" in papers ? this.current : papers);
    const latest = papers.script?.text ?? [...this.pastRuns.values()].at(-1)?.script.text ?? "";
    const label: Label = { changed: Date.now(), excerpt: latest.slice(0, 80) };
    keep([
      [labelKey(this.owner, this.id), label],
      ...changed.map(([name, value]): Change => [[...path, name], value]),
    ]);
    if (isFirst) {
      this.#writeRuns([...this.pastRuns.keys()]);
    }
  }

  /** Keeps a run and the session that it left. Old runs go if need be, the largest first. */
  record(id: string, run: PastRun, session: SavedSession): void {
    this.pastRuns.set(id, run);
    const earlier = [...this.pastRuns].filter(([other]) => other !== id);
    const dropped = earlier.splice(0, earlier.length + 1 - MOST_RUNS);

    let room = MOST_SIZE;
    earlier.sort(([, one], [, other]) => sizeOf(one) - sizeOf(other));
    dropped.push(...earlier.filter(([, past]) => (room -= sizeOf(past)) < 0));
    for (const [old] of dropped) {
      this.pastRuns.delete(old);
    }

    // The session is written apart, so that it is kept even if a large result is not.
    this.update({ session });
    this.#writeRuns([...new Set([id, ...dropped.map(([old]) => old), ...this.#dropOrigins()])]);
  }

  startOver(session: SavedSession): void {
    const ids = [...this.pastRuns.keys()];
    this.pastRuns.clear();
    this.update({ session });
    this.#writeRuns(ids);
  }

  /** The desks of other tabs, whether those are open or closed. */
  async others(): Promise<[string, Label][]> {
    return (await labels(this.owner)).filter(([id]) => id !== this.id);
  }

  /** Reloads the page with another desk. This one is then among the others. */
  switchTo(id: string): void {
    setLastDesk(this.owner, id);
    location.reload();
  }

  async discardOther(id: string): Promise<void> {
    const changes: Change[] = [[labelKey(this.owner, id)]];
    for (const path of [papersPath(this.owner, id), runsPath(this.owner, id)]) {
      const records = await readUnder(path);
      changes.push(...records.map(([rest]): Change => [[...path, ...rest]]));
    }
    keep(changes);
  }

  /** Keeps the latest origins that there is room for, and gives the runs that lost theirs. */
  #dropOrigins(): string[] {
    const changed: string[] = [];
    let room = MOST_ORIGINS_SIZE;
    for (const [id, run] of [...this.pastRuns].reverse()) {
      const size = run.origin ? sizeOfOrigin(run.origin) : 0;
      if (size <= room) {
        room -= size;
      } else {
        delete run.origin;
        changed.push(id);
      }
    }
    return changed;
  }

  #writeRuns(ids: string[]): void {
    const path = runsPath(this.owner, this.id);
    keep(ids.map((id) => [[...path, id], this.pastRuns.get(id)]));
  }
}
