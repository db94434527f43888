// The library on the page's own thread, for what must keep up with typing and needs no session.

import init, * as engine from "../../generated/engine";
import address from "../../generated/engine_bg.wasm?url";
import type { Mistake, Styled } from "./types";

/** A longer text is not coloured or checked as it is typed. */
const LONGEST_TEXT = 200_000;

/** Makes the rest of this file ready, and gives the module for workers to share. */
export async function loadLibrary(): Promise<WebAssembly.Module> {
  const response = await fetch(address);
  if (!response.ok) {
    throw new Error(`${address} gave status ${response.status}`);
  }

  // Compiling from the stream would depend on the host's knowing the media type.
  const module = await WebAssembly.compile(await response.arrayBuffer());
  await init({ module_or_path: module });
  return module;
}

export function highlight(text: string): Styled[] {
  if (text.length > LONGEST_TEXT) {
    return [{ text, style: "plain" }];
  }
  return JSON.parse(engine.highlight(text)) as Styled[];
}

export function firstMistake(text: string): Mistake | undefined {
  const mistake = text.length > LONGEST_TEXT ? undefined : engine.mistake(text);
  return mistake === undefined ? undefined : (JSON.parse(mistake) as Mistake);
}

export const { decodeScript, isUnfinished } = engine;

export function lessonTexts(): { name: string; text: string }[] {
  return JSON.parse(engine.lessons()) as { name: string; text: string }[];
}
