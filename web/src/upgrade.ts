// What the page of the first release stored. With the header of format 1, the engine upgrades it.

import type { SavedSession } from "./engine/types";

const HEADER = "# A saved tetro session, format 1.\n";
const SCRIPT_HEADER = `${HEADER}# This script is in the language of the first release. Delete these two lines to use today's.\n`;

export interface FirstReleaseSession {
  seed: string;
  statements: string;
}

export function upgradedSession(stored: SavedSession | FirstReleaseSession): SavedSession {
  return typeof stored === "string" ? stored : `${HEADER}seed ${stored.seed}\n${stored.statements}`;
}

/** A script from the editor or from a link, marked so that it runs as it did. */
export function firstReleaseScript(script: string): string {
  return script.trim() === "" ? script : SCRIPT_HEADER + script;
}

/** A script as its link has it, which is the key to the work on that link. */
export function asLinked(script: string): string {
  return script.startsWith(SCRIPT_HEADER) ? script.slice(SCRIPT_HEADER.length) : script;
}
