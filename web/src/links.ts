// The addresses within the page.

import { firstReleaseScript } from "./upgrade";

export type Route =
  | { view: "prompt" | "script" | "lessons" }
  | { view: "lesson"; name: string }
  | { view: "shared"; script: string }
  | { view: "broken" };

export function routeOf(hash: string): Route {
  const [, key, value = ""] = /^#(\w+)(?:=(.*))?$/s.exec(hash) ?? [];
  switch (key) {
    case "script":
    case "lessons":
      return { view: key };
    case "lesson":
      return { view: "lesson", name: value };
    case "code":
      return sharedRoute(value, (script) => script);
    case "run":
      return sharedRoute(value, firstReleaseScript);
    case undefined:
    default:
      return { view: "prompt" };
  }
}

function sharedRoute(encoded: string, upgrade: (script: string) => string): Route {
  try {
    const script = decodeURIComponent(encoded).replace(/\r\n?/g, "\n");
    return { view: "shared", script: upgrade(script) };
  } catch {
    return { view: "broken" };
  }
}

/** A saved session without the notes that carry its files, which must not leave the device. */
export function withoutFiles(session: string): string {
  const lines = session.split("\n");
  return lines.filter((line) => !/^#(\||: (file|pipe|fingerprint) )/.test(line)).join("\n");
}

/** The link that runs a script. */
export function shareLink(script: string): string {
  // The encoder turns a lone surrogate into a character that can be percent-encoded.
  const wellFormed = new TextDecoder().decode(new TextEncoder().encode(script));
  // Mail and chat programs take these marks for the end of a link.
  const encoded = encodeURIComponent(wellFormed).replace(
    /[!'()*]|\.$/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return new URL(`#code=${encoded}`, location.href).href;
}
