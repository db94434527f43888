// Runs scripts, off the page's thread.
//
// The page owns every session, as a `SavedSession`. The worker only keeps the live forms of the
// latest, and replays any other. So a reload, a crash and a lesson's step back are all one case.

import { initSync, Session, Showing, type Checkpoint, type Rows } from "../../generated/engine";
import { isOfFirstRelease } from "../saved";
import { Cache } from "./cache";
import { Folder } from "./folder";
import { isRevoked } from "./lease";
import { failure, randomSeed } from "./types";
import type { Assistance, Browser, Completions, Context, Ending, Hint, Message } from "./types";
import type { Mistake, Origin, Outcome, Output, Report, Request, RowsId } from "./types";
import type { Job, RowsJob, SavedSession, Script } from "./types";

/** Milliseconds between reports of progress, each with a look at the lease. */
const PULSE = 100;
/** Milliseconds that a replay may take for the sake of a completion. */
const ASSIST_PATIENCE = 1000;

const sessions = new Cache<Session>(24);
/** As much of each slow session as could be replayed in time for a completion. */
const beginnings = new Cache<Session>(4);
/** The rows of the latest results, from which a file is made when it is asked for. */
const tables = new Cache<Rows>(2000);

function keyOf({ run, place }: RowsId): string {
  return `${run} ${place}`;
}

function showingOf(script: Script): Showing {
  return script.echo ? Showing.Everything : Showing.Results;
}

function send(message: Message): void {
  postMessage(message);
}

function show(output: Output): void {
  send({ kind: "output", output });
}

/** A browser that shows nothing. */
function silentBrowser(context: Context, mayGoOn: Browser["mayGoOn"]): Browser {
  const folder = new Folder(context);
  return {
    mayGoOn,
    randomSeed,
    show: (_, rows) => rows?.free(),
    completed: (checkpoint) => checkpoint.free(),
    fileNames: () => folder.names,
    isAdded: (name) => folder.isAdded(name),
    namesake: (path) => folder.namesake(path),
    read: (name) => folder.read(name),
    write: (name, bytes) => folder.write(name, bytes),
  };
}

/** A browser that passes everything on to the page. */
function shownBrowser(context: Context, mayGoOn: Browser["mayGoOn"]): Browser {
  const silent = silentBrowser(context, mayGoOn);
  const run = String(randomSeed());
  let place = 0;
  return {
    ...silent,
    show(json, rows) {
      const output = JSON.parse(json) as Output;
      if (output.kind === "report") {
        output.rows = null;
        if (rows) {
          output.rows = { run, place: place++ };
          tables.add(keyOf(output.rows), rows);
        }
      }
      show(output);
    },
    randomSeed() {
      const seed = randomSeed();
      send({ kind: "seed", seed });
      return seed;
    },
    read(name) {
      send({ kind: "read", name: name.normalize() });
      return silent.read(name);
    },
    write(name, borrowed) {
      // The engine lends a view of its own memory.
      const bytes = borrowed.slice();
      silent.write(name, bytes);
      show({ kind: "file", name: name.normalize(), bytes });
    },
  };
}

/** Reports progress now and then, until the lease is revoked. */
function watch(
  lease: string,
  phase: "restoring" | "running",
  onPulse?: () => void,
): Browser["mayGoOn"] {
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

    onPulse?.();
    send({ kind: "progress", progress: { isRestoring: phase === "restoring", share } });
    share = undefined;
    due = performance.now() + PULSE;
    return true;
  };
}

/** A live session for the caller to free. If its replay ended early, it is as far as that got. */
function revive(saved: SavedSession, browser: () => Browser): [Session, Ending] {
  const known = sessions.get(saved);
  if (known) {
    return [known.copy(), { kind: "done" }];
  }

  const session = new Session(0n);
  const replayed = session.run("earlier work", saved, Showing.Nothing, browser());
  const ending = JSON.parse(replayed) as Ending;
  if (ending.kind === "done") {
    sessions.add(saved, session.copy());
  }
  return [session, ending];
}

/** Hands over the text of a session that could not be restored, and says what became of it. */
function salvage(context: Context, { message, spot }: Mistake): Ending {
  let name = "earlier-work.tetro";
  for (let number = 2; context.files.has(name); number++) {
    name = `earlier-work-${number}.tetro`;
  }
  show({ kind: "file", name, bytes: new TextEncoder().encode(context.session) });

  const help =
    "the statements before that one are kept, and this line was not run; " +
    `\`run ${name}\` opens all of the session, once the cause is mended`;
  const mistake = { help, spot, suggestions: [], callers: [] };
  return {
    kind: "failed",
    mistake: { ...mistake, message: `part of the session cannot be restored: ${message}` },
  };
}

function runIn(session: Session, context: Context, script: Script, lease: string): Ending {
  let unsent: Checkpoint | undefined;
  const setUnsent = (latest?: Checkpoint) => {
    unsent?.free();
    unsent = latest;
  };
  const sendCheckpoint = () => {
    const saved = unsent?.saved();
    setUnsent();
    if (saved !== undefined) {
      send({ kind: "checkpoint", session: saved });
    }
  };

  const mayGoOn = watch(lease, "running", sendCheckpoint);
  const browser = { ...shownBrowser(context, mayGoOn), completed: setUnsent };
  const ending = session.run(script.name, script.text, showingOf(script), browser);
  setUnsent();
  return JSON.parse(ending) as Ending;
}

function run(context: Context, script: Script, lease: string): Outcome {
  // An upgrade warns of what it changes. Any other warning was seen when it was new.
  const browser = isOfFirstRelease(context.session) ? shownBrowser : silentBrowser;
  const [session, restoring] = revive(context.session, () =>
    browser(context, watch(lease, "restoring")),
  );
  if (restoring.kind === "stopped") {
    session.free();
    return { ending: restoring, session: context.session };
  }

  const ending =
    restoring.kind === "failed"
      ? salvage(context, restoring.mistake)
      : runIn(session, context, script, lease);

  const saved = session.saved();
  if (saved === undefined) {
    session.free();
    const tooLong = failure("the session is too long to keep", "choose Start over");
    return { ending: tooLong, session: context.session };
  }
  return { ending, session: sessions.add(saved, session) };
}

/** Runs a script again, unseen, as far as one of its reports, and keeps that report's rows. */
function remakeRows(context: Context, { id, parts }: RowsJob, origin: Origin, lease: string): void {
  const [session, restoring] = revive(origin.session, () =>
    silentBrowser(context, watch(lease, "restoring")),
  );
  if (restoring.kind !== "done") {
    session.free();
    return;
  }

  const { script, files, seeds } = origin;
  const asThen = [...files].map(
    ([name, bytes]) => [name, { blob: new Blob([bytes]), isAdded: false }] as const,
  );
  const mayGoOn = watch(lease, "running");
  let place = 0;
  const browser: Browser = {
    ...silentBrowser({ session: origin.session, files: new Map(asThen) }, mayGoOn),
    mayGoOn: (done, total) => place <= id.place && mayGoOn(done, total),
    randomSeed: () => seeds.shift() ?? randomSeed(),
    show(json, rows) {
      // A later release of the page may give other results.
      const isSame = () =>
        JSON.stringify((JSON.parse(json) as Report).parts) === JSON.stringify(parts);
      if (rows && place++ === id.place && isSame()) {
        tables.add(keyOf(id), rows);
      } else {
        rows?.free();
      }
    },
  };
  session.run(script.name, script.text, showingOf(script), browser);
  session.free();
}

function writeRows(context: Context, job: RowsJob, lease: string): Ending {
  const { id, name, origin } = job;
  if (origin && !tables.get(keyOf(id))) {
    remakeRows(context, job, origin, lease);
  }
  if (isRevoked(lease)) {
    return { kind: "stopped" };
  }

  const browser = shownBrowser({ ...context, files: new Map() }, watch(lease, "running"));
  const ending = tables.get(keyOf(id))?.write(name, browser);
  return ending === undefined
    ? failure("this result's table is no longer kept", `run it again to get \`${name}\``)
    : (JSON.parse(ending) as Ending);
}

function work(context: Context, job: Job, lease: string): Outcome {
  return job.kind === "script"
    ? run(context, job.script, lease)
    : { ending: writeRows(context, job, lease), session: context.session };
}

/** The session for the caller to free, or as much of it as can be had quickly. */
function sessionInHaste(context: Context): Session {
  const saved = context.session;
  const known = sessions.get(saved) ?? beginnings.get(saved);
  if (known) {
    return known.copy();
  }

  const deadline = performance.now() + ASSIST_PATIENCE;
  const browser = () => silentBrowser(context, () => performance.now() < deadline);
  const [session, { kind }] = revive(saved, browser);
  if (kind !== "done") {
    beginnings.add(saved, session.copy());
  }
  return session;
}

function assist(context: Context, before: string): Assistance {
  const session = sessionInHaste(context);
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
      send({ kind: "answer", answer: work(request.context, request.job, request.lease) });
      break;
    case "assist":
      send({ kind: "answer", answer: assist(request.context, request.before) });
      break;
  }
});
