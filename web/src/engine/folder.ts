// The files that a run sees. They are all in one folder, by their names in composed form.

import { pathsRead } from "../saved";
import type { Bytes, Context } from "./types";

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** The name at the end of a path that has a folder in it. */
function nameInFolder(path: string): string | undefined {
  return /^(?!\.\/[^/]*$).*\/(.+)$/s.exec(path)?.[1];
}

export class Folder {
  readonly #files;
  #paths: Set<string> | undefined;

  constructor(private readonly context: Context) {
    this.#files = new Map(context.files);
  }

  get names(): string[] {
    return [...this.#files.keys()];
  }

  isAdded(name: string): boolean {
    return this.#files.get(name.normalize())?.isAdded ?? false;
  }

  /** A path in another folder that the session has used for a file of the same name. */
  namesake(path: string): string | undefined {
    const name = nameInFolder(path);
    if (name === undefined) {
      return undefined;
    }
    this.#paths ??= new Set(pathsRead(this.context.session));
    const other = [...this.#paths].find((used) => used !== path && nameInFolder(used) === name);
    this.#paths.add(path);
    return other;
  }

  read(name: string): Uint8Array | undefined {
    const file = this.#files.get(name.normalize());
    return file && new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.blob));
  }

  write(name: string, bytes: Bytes): void {
    this.#files.set(name.normalize(), { blob: new Blob([bytes]), isAdded: false });
  }
}
