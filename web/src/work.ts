// All that a user has done at the prompt and in the editor.

import { randomSeed } from "./engine/types";
import type { Ending, Output, SavedSession, Script } from "./engine/types";
import { STARTER_SCRIPT } from "./examples";
import { Files } from "./files";
import { Stored } from "./store";
import { asLinked, firstReleaseScript, upgradedSession } from "./upgrade";

/** A run that is over. */
export interface PastRun {
  script: Script;
  outputs: Output[];
  ending: Ending;
}

export interface Work {
  /** These two are stored as one, so that they always agree. */
  transcript: Stored<{ session: SavedSession; runs: PastRun[] }>;
  history: Stored<string[]>;
  /** The line that is being typed at the prompt. */
  draft: Stored<string>;
  script: Stored<string>;
  files: Files;
}

export function newSession(): SavedSession {
  // Nine digits can be read out to a class.
  return `seed ${String(randomSeed() % 1_000_000_000n)}`;
}

/** The user's own work, or their work on a shared script. Each link's is kept apart. */
export async function loadWork(shared: string | undefined): Promise<Work> {
  const owner = shared === undefined ? ["own"] : ["shared", asLinked(shared)];
  const load = <Value>(name: string, initial: Value) => Stored.load([...owner, name], initial);

  const transcript = await load("transcript", { session: newSession(), runs: [] as PastRun[] });
  transcript.value.session = upgradedSession(transcript.value.session);
  // The first release kept the editor's script under this name.
  const { value: oldScript } = await load<string | undefined>("script", undefined);
  const script = oldScript === undefined ? shared : firstReleaseScript(oldScript);

  return {
    transcript,
    history: await load<string[]>("history", []),
    draft: await load("draft", ""),
    script: await load("code", script ?? STARTER_SCRIPT),
    files: new Files(await load<ReadonlyMap<string, Blob>>("files", new Map())),
  };
}
