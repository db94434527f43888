// The page's end of a worker.

import { grantLease, revokeLease } from "./lease";
import { failure } from "./types";
import type { Assistance, Context, Job, Message, Outcome, Request } from "./types";

/** Milliseconds that a worker has to stop by itself, before it is ended. */
const GRACE = 2500;

/** Hears all that happens during a run. */
export type Listener = (message: Exclude<Message, { kind: "answer" }>) => void;

interface Pending {
  listener: Listener | undefined;
  /** It gets no answer if the worker was lost. */
  settle(answer: Outcome | Assistance | undefined): void;
}

export class Engine {
  #worker: Worker | undefined;
  #pending: Pending[] = [];

  constructor(private readonly module: WebAssembly.Module) {
    // Started now, the worker is there even if the network goes.
    this.#worker = this.#start();
  }

  /** Does a job until it ends or `stop` is signalled. */
  async run(context: Context, job: Job, listener: Listener, stop: AbortSignal): Promise<Outcome> {
    let { session } = context;

    const lease = grantLease();
    let deadline: number | undefined;
    const onStop = () => {
      revokeLease(lease);
      deadline = window.setTimeout(() => this.#discardWorker(), GRACE);
    };
    stop.addEventListener("abort", onStop);

    const outcome = await this.#ask({ kind: "run", context, job, lease }, (message) => {
      session = message.kind === "checkpoint" ? message.session : session;
      listener(message);
    });

    stop.removeEventListener("abort", onStop);
    clearTimeout(deadline);
    revokeLease(lease);
    if (outcome) {
      return outcome as Outcome;
    }

    const message = stop.aborted
      ? "the work did not stop, and was ended"
      : "tetro could not go on, perhaps for want of memory";
    const ending = failure(message, "the statements that had finished are kept");
    return { ending, session };
  }

  /** Help with the text before the cursor. There is none during a run. */
  async assist(context: Context, before: string): Promise<Assistance | undefined> {
    if (this.#pending.some(({ listener }) => listener)) {
      return undefined;
    }
    return (await this.#ask({ kind: "assist", context, before })) as Assistance | undefined;
  }

  #ask(request: Request, listener?: Listener): Promise<Outcome | Assistance | undefined> {
    return new Promise((settle) => {
      this.#pending.push({ listener, settle });
      this.#worker ??= this.#start();
      this.#worker.postMessage(request);
    });
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onerror = () => this.#discardWorker();
    worker.onmessage = ({ data: message }: MessageEvent<Message>) => {
      if (message.kind === "answer") {
        this.#pending.shift()?.settle(message.answer);
      } else {
        this.#pending[0]?.listener?.(message);
      }
    };
    worker.postMessage({ kind: "start", module: this.module } satisfies Request);
    return worker;
  }

  #discardWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const pending of this.#pending.splice(0)) {
      pending.settle(undefined);
    }
  }
}
