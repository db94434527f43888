// Reading a lesson's script as steps. Comments at the margin are its prose.

export type Passage =
  /** A paragraph, or one that opens with "Guess first:". */
  | { kind: "paragraph" | "guess"; text: string }
  /** "Things to try:", and each "- " after it. */
  | { kind: "heading" | "suggestion"; text: string }
  /** Comment lines that are indented by four. */
  | { kind: "sample"; text: string };

/** Some prose, and the statements that follow it. */
export interface Step {
  passages: Passage[];
  code: string;
}

export interface Outline {
  name: string;
  title: string;
  /** What the title says after its colon. */
  subtitle: string;
  steps: Step[];
  /** The prose after the last step. */
  closing: Passage[];
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function passageOf(line: string): Passage {
  if (line.startsWith("    ")) {
    return { kind: "sample", text: line.slice(4) };
  }
  if (line.startsWith("- ")) {
    return { kind: "suggestion", text: line.slice(2) };
  }
  if (line.startsWith("Guess first: ")) {
    return { kind: "guess", text: capitalised(line.replace("Guess first: ", "")) };
  }
  if (line === "Things to try:") {
    return { kind: "heading", text: "Things to try" };
  }
  return { kind: "paragraph", text: line.trim() };
}

/** Joins lines of comment, without their `#`, into passages. An empty line parts two. */
function passagesOf(lines: string[]): Passage[] {
  const passages: Passage[] = [];
  let open: Passage | undefined;

  for (const line of lines) {
    const next = passageOf(line);
    if (line === "") {
      open = undefined;
    } else if (open?.kind === "sample" && next.kind === "sample") {
      open.text += `\n${next.text}`;
    } else if (open && open.kind !== "sample" && next.kind === "paragraph") {
      open.text += ` ${next.text}`;
    } else {
      open = next;
      passages.push(next);
    }
  }
  return passages;
}

export function outline(name: string, script: string): Outline {
  const [heading = "", ...lines] = script.replace(/^#!.*\n/, "").split(/\r?\n/);
  const [title = "", ...subtitle] = heading.replace("# ", "").split(": ");

  const steps: Step[] = [];
  let prose: string[] = [];
  let code: string[] = [];
  const endStep = () => {
    steps.push({ passages: passagesOf(prose), code: code.join("\n").trim() });
    prose = [];
    code = [];
  };

  for (const line of lines) {
    const isProse = line.startsWith("#");
    if (isProse && code.length > 0) {
      endStep();
    }
    if (isProse || (line === "" && code.length === 0)) {
      prose.push(line.slice(2));
    } else {
      code.push(line);
    }
  }
  if (code.length > 0) {
    endStep();
  }

  const closing = passagesOf(prose);
  return { name, title, subtitle: capitalised(subtitle.join(": ")), steps, closing };
}
