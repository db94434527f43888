// All that a user has done at the prompt and in the editor.

import { STARTER_SCRIPT } from "./examples";
import { Files } from "./files";
import { newSession } from "./saved";
import { Desk } from "./store/desk";
import { Shelf } from "./store/shelf";

export interface Work {
  desk: Desk;
  history: Shelf<string>;
  files: Files;
}

/** The user's own work, or their work on a shared script. Each link's is kept apart. */
export async function loadWork(shared: string | undefined): Promise<Work> {
  const owner = shared === undefined ? "" : `#${shared}`;
  const desk = await Desk.load(owner, {
    script: { name: "script.tetro", text: shared ?? STARTER_SCRIPT },
    replaced: [],
    seed: null,
    draft: "",
    session: newSession(),
  });

  return {
    desk,
    history: await Shelf.load(["history", owner]),
    files: new Files(await Shelf.load(["files", owner])),
  };
}
