// All that one run shows.

import { button, download, element, reveal, scroller } from "../dom";
import type { Bytes, Ending, Origin, Output, Progress } from "../engine/types";
import type { Runner } from "../runner";
import { mistake, type Mender } from "./mistake";
import { report, summary } from "./report";
import { highlighted, withCode } from "./text";

/** The characters of a run's results that a screen reader is told unasked. */
const SPOKEN_LENGTH = 500;

export class Results {
  readonly element = element("div", { class: "results" });
  readonly outputs: Output[] = [];
  /** What the results can be made again from, if that has been kept. */
  origin: Origin | undefined;

  readonly #meter = element("progress", { "aria-label": "Progress" });
  readonly #phase = element("span");
  readonly #progress = element("p", { class: "progress" }, this.#meter, this.#phase);

  /** The button of each file that the run wrote, by the file's name. */
  readonly #written = new Map<string, { output: Output; made: HTMLElement }>();

  /** `text` is the script that is run, and `mend` takes the suggestions that are made for it. */
  constructor(
    private readonly runner: Runner,
    private readonly text: string,
    private readonly mend: Mender,
  ) {}

  add(output: Output): void {
    const made = this.#render(output);
    if (output.kind === "file") {
      const earlier = this.#written.get(output.name);
      if (earlier) {
        earlier.made.remove();
        this.outputs.splice(this.outputs.indexOf(earlier.output), 1);
      }
      this.#written.set(output.name, { output, made });
    }
    this.outputs.push(output);
    this.#progress.remove();
    this.element.append(made);
  }

  showWaiting(): void {
    this.#phase.textContent = "Waiting its turn…";
    this.element.append(this.#progress);
  }

  showProgress({ isRestoring, share }: Progress): void {
    const phase = isRestoring ? "Restoring the session" : "Working";
    if (share === undefined) {
      this.#meter.removeAttribute("value");
      this.#phase.textContent = `${phase}…`;
    } else {
      this.#meter.value = share;
      this.#phase.textContent = `${phase}: ${Math.floor(share * 100)}%`;
    }
    if (!this.#progress.isConnected) {
      this.element.append(this.#progress);
      reveal(this.#progress, "nearest");
    }
  }

  end(ending: Ending): void {
    this.#progress.remove();
    if (ending.kind === "failed") {
      const isHere = ending.mistake.spot?.text === this.text;
      this.element.append(mistake(ending.mistake, isHere ? this.mend : undefined));
    } else if (ending.kind === "stopped") {
      const note = "Stopped. The session is as it was before that statement.";
      this.element.append(element("p", { class: "callout" }, note));
    }
  }

  /** The run in a few words, for a screen reader. */
  summary(ending: Ending): string {
    if (ending.kind === "failed") {
      return `Error: ${ending.mistake.message}. ${ending.mistake.help ?? ""}`;
    }
    if (ending.kind === "stopped") {
      return "Stopped.";
    }
    return this.outputs.map(spoken).join(" ").trim().slice(0, SPOKEN_LENGTH) || "Done.";
  }

  #render(output: Output): HTMLElement {
    switch (output.kind) {
      case "report":
        return report(output, (id, name) => {
          const { origin } = this;
          void this.runner.downloadRows({ kind: "rows", id, parts: output.parts, name, origin });
        });
      case "echo":
        return output.code === "" || output.code.startsWith("#")
          ? element("p", { class: "comment" }, output.code.replace(/^# ?/, ""))
          : statement(output.code);
      case "json": {
        const rest = output.isCut ? "…\n\nAdd --out FILE.json for all of it." : "";
        return scroller("json", "JSON", element("pre", {}, output.text + rest));
      }
      case "warning": {
        const label = element("strong", {}, "Warning: ");
        return element("p", { class: "callout warning" }, label, ...withCode(output.message));
      }
      case "file":
        return writtenFile(output.name, output.bytes);
    }
  }
}

/** A block is folded to its first line, since the editor has it all. */
function statement(code: string): HTMLElement {
  const [first = "", ...rest] = code.split("\n");
  if (rest.length === 0) {
    return element("p", { class: "statement" }, highlighted(code));
  }
  const opening = element("summary", {}, highlighted(first), " …");
  return element("details", { class: "statement" }, opening, highlighted(code));
}

function writtenFile(name: string, bytes: Bytes | undefined): HTMLElement {
  const look = { icon: "download", text: name, label: `Download ${name}` } as const;
  return element(
    "p",
    { class: "written" },
    "Wrote ",
    bytes ? button(look, () => download(name, bytes)) : name,
  );
}

function spoken(output: Output): string {
  switch (output.kind) {
    case "report":
      return summary(output);
    case "echo":
      return "";
    case "json":
      return output.text;
    case "warning":
      return `Warning: ${output.message}.`;
    case "file":
      return `Wrote ${output.name}.`;
  }
}
