// The addresses within the page.

import { firstReleaseScript } from "./saved";

export type View = "prompt" | "script" | "lessons";

export interface Route {
  view: View;
  lesson?: string;
  /** The script that a link carries, and the part of the address that carries it. */
  shared?: { script: string; part: string };
  isDamaged?: boolean;
}

export function routeOf(hash: string): Route {
  const [, view, part = "", key, value = ""] =
    /^#(?:(prompt|script)\/)?((\w+)(?:=(.*))?)$/s.exec(hash) ?? [];
  const sharing = (script: string | undefined): Route =>
    script === undefined
      ? { view: "prompt", isDamaged: true }
      : { view: view === "prompt" ? "prompt" : "script", shared: { script, part } };

  switch (key) {
    case "script":
    case "lessons":
      return { view: key };
    case "lesson":
      return { view: "lessons", lesson: value };
    case "link":
      return sharing(ifWhole(value));
    case "code":
      return sharing(decoded(value));
    case "run": {
      const script = decoded(value);
      return sharing(script && firstReleaseScript(script));
    }
    case undefined:
    default:
      return { view: "prompt" };
  }
}

/** The address of a view of the same work. */
export function addressOf(view: "prompt" | "script", { shared }: Route): string {
  return shared ? `#${view}/${shared.part}` : `#${view}`;
}

function decoded(encoded: string): string | undefined {
  try {
    return decodeURIComponent(encoded).replace(/\r\n?/g, "\n");
  } catch {
    return undefined;
  }
}

/** The script of a link that gives its length first, if it has that length. */
function ifWhole(value: string): string | undefined {
  const [, length, encoded = ""] = /^(\d+)-(.*)$/s.exec(value) ?? [];
  const script = decoded(encoded);
  return script?.length === Number(length) ? script : undefined;
}

/** The link that runs a script. */
export function shareLink(script: string): string {
  // The encoder turns a lone surrogate into a character that can be percent-encoded.
  const wellFormed = new TextDecoder().decode(new TextEncoder().encode(script));
  const text = wellFormed.replace(/\r\n?/g, "\n");
  // Mail and chat programs take these marks for the end of a link.
  const encoded = encodeURIComponent(text).replace(
    /[!'()*]|\.$/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return new URL(`#link=${text.length}-${encoded}`, location.href).href;
}
