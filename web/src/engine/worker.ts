// Runs scripts, off the page's thread.
//
// The page owns every session, as a `SavedSession`. The worker only keeps the live forms of the
// latest, and replays any other. So a reload, a crash and a lesson's step back are all one case.

import { initSync, Session, Showing } from "../../generated/engine";
import { isRevoked } from "./lease";
import { failure, randomSeed } from "./types";
import type { Assistance, Browser, Completions, Context, Ending, Hint, Message } from "./types";
import type { Outcome, Output, Request, SavedSession, Script } from "./types";

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

const LIVE_SESSIONS = 24;
/** Milliseconds between reports of progress, each with a look at the lease. */
const PULSE = 100;
/** Milliseconds that a replay may take for the sake of a completion. */
const ASSIST_PATIENCE = 300;

/** The live sessions, the last used last. */
const live = new Map<SavedSession, Session>();
/** The session that could not be replayed in time for a completion. */
let tooSlow: SavedSession | undefined;

function send(message: Message): void {
  postMessage(message);
}

function keep(key: SavedSession, session: Session): void {
  live.get(key)?.free();
  live.delete(key);
  live.set(key, session);

  for (const [oldKey, old] of [...live].slice(0, -LIVE_SESSIONS)) {
    old.free();
    live.delete(oldKey);
  }
}

/** A browser that shows nothing, and keeps what is written to itself. */
function silentBrowser(context: Context, mayGoOn: Browser["mayGoOn"]): Browser {
  const files = new Map(context.files);
  return {
    mayGoOn,
    randomSeed,
    show: () => undefined,
    fileNames: () => [...files.keys()],
    read(name) {
      const blob = files.get(name);
      return blob && new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
    },
    write(name, bytes) {
      files.set(name, new Blob([bytes]));
    },
  };
}

/** A browser that passes everything on to the page. */
function shownBrowser(context: Context, mayGoOn: Browser["mayGoOn"]): Browser {
  const silent = silentBrowser(context, mayGoOn);
  return {
    ...silent,
    show(output) {
      send({ kind: "output", output: JSON.parse(output) as Output });
    },
    write(name, bytes) {
      silent.write(name, bytes);
      send({ kind: "wrote", name, blob: new Blob([bytes]) });
    },
  };
}

/** Reports progress now and then, until the lease is revoked. */
function watch(lease: string, phase: "restoring" | "running"): Browser["mayGoOn"] {
  let due = performance.now() + PULSE;
  let share: number | undefined;

  return (done, total) => {
    share = total ? done / total : share;
    if (performance.now() < due) {
      return true;
    }
    if (isRevoked(lease)) {
      return false;
    }

    send({ kind: "progress", progress: { isRestoring: phase === "restoring", share } });
    share = undefined;
    due = performance.now() + PULSE;
    return true;
  };
}

/** A live session for the caller to free, or the way in which its replay ended early. */
function revive(context: Context, mayGoOn: Browser["mayGoOn"]): Session | Ending {
  const saved = context.session;
  let session = live.get(saved)?.copy();

  if (!session) {
    session = new Session(0n);
    const browser = silentBrowser(context, mayGoOn);
    const replayed = session.run("earlier work", saved, Showing.Nothing, browser);
    const ending = JSON.parse(replayed) as Ending;
    if (ending.kind !== "done") {
      session.free();
      return ending;
    }
  }

  keep(saved, session.copy());
  return session;
}

function run(context: Context, script: Script, lease: string): Outcome {
  const session = revive(context, watch(lease, "restoring"));
  if (!(session instanceof Session)) {
    if (session.kind === "failed") {
      session.mistake.message = `the session cannot be restored: ${session.mistake.message}`;
      session.mistake.help = "put back the files that it read, or choose Start over";
    }
    return { ending: session, session: context.session };
  }

  const showing = script.echo ? Showing.Everything : Showing.Results;
  const browser = shownBrowser(context, watch(lease, "running"));
  const ending = JSON.parse(session.run(script.name, script.text, showing, browser)) as Ending;

  const saved = session.saved();
  if (saved === undefined) {
    session.free();
    const tooLong = failure("the session is too long to keep", "choose Start over");
    return { ending: tooLong, session: context.session };
  }

  keep(saved, session);
  return { ending, session: saved };
}

function assist(context: Context, before: string): Assistance {
  const key = context.session;
  const deadline = performance.now() + (key === tooSlow ? 0 : ASSIST_PATIENCE);
  let session = revive(context, () => performance.now() < deadline);
  if (!(session instanceof Session)) {
    tooSlow = key;
    session = new Session(0n);
  }

  const completions = session.complete(before, [...context.files.keys()]);
  const hint = session.hint(before);
  session.free();
  return {
    completions: JSON.parse(completions) as Completions,
    hint: hint === undefined ? undefined : (JSON.parse(hint) as Hint),
  };
}

addEventListener("message", ({ data: request }: MessageEvent<Request>) => {
  switch (request.kind) {
    case "start":
      initSync({ module: request.module });
      break;
    case "run":
      send({ kind: "answer", answer: run(request.context, request.script, request.lease) });
      break;
    case "assist":
      send({ kind: "answer", answer: assist(request.context, request.before) });
      break;
  }
});
