// The text of a saved session, which `docs/scripting.md` describes.

import { randomSeed, type SavedSession } from "./engine/types";

const FORMAT_1 = "# A saved tetro session, format 1.\n";
const SCRIPT_HEADER = `${FORMAT_1}# This script is in the language of the first release. Delete these two lines to use today's.\n`;

/** Nine digits can be read out to a class. */
export function newSeed(): string {
  return String(randomSeed() % 1_000_000_000n);
}

export function newSession(seed = newSeed()): SavedSession {
  return `seed ${seed}`;
}

/** With this header, the engine upgrades the session as it opens it. */
export function firstReleaseSession(old: { seed: string; statements: string }): SavedSession {
  return `${FORMAT_1}seed ${old.seed}\n${old.statements}`;
}

export function isOfFirstRelease(session: SavedSession): boolean {
  return session.startsWith(FORMAT_1);
}

/** A script from the editor or from a link, marked so that it runs as it did. */
export function firstReleaseScript(script: string): string {
  return script.trim() === "" ? script : SCRIPT_HEADER + script;
}

/** A script that deals what it dealt from this seed. The seed goes after its opening comments. */
export function withSeed(script: string, seed: string): string {
  const opening = /^(?:(?:#.*)?\n)*/.exec(script)?.[0] ?? "";
  const rest = script.slice(opening.length);
  return /^seed \d/.test(rest) ? script : `${opening}seed ${seed}\n${rest}`;
}

interface Note {
  kind: string;
  path?: string;
  /** For a `run`, the statement as it was written. */
  statement?: string;
}

function noteOn(line: string): Note | undefined {
  const [, kind, details] = /^#: (\w+) (\{.*\})$/s.exec(line) ?? [];
  return kind && details ? { ...(JSON.parse(details) as object), kind } : undefined;
}

/** The paths of the files that a session has read or run. */
export function pathsRead(session: SavedSession): string[] {
  const notes = session.split("\n").map(noteOn);
  return [...new Set(notes.flatMap((note) => note?.path ?? []))];
}

/** A session with nothing of its files' contents. It reads and runs them by name. */
export function withoutFiles(session: SavedSession): string {
  const kept: string[] = [];
  let openRuns = 0;

  for (const line of session.split("\n")) {
    const note = noteOn(line);
    if (note?.kind === "end") {
      openRuns--;
    } else if (note?.statement !== undefined) {
      if (openRuns++ === 0) {
        kept.push(note.statement);
      }
    } else if (openRuns === 0 && note?.path === undefined && !line.startsWith("#|")) {
      kept.push(line);
    }
  }
  return kept.join("\n");
}
