// The files that scripts can read: those that the user added, and those that scripts wrote.

import type { Bytes, FileSet } from "./engine/types";
import type { Shelf } from "./store/shelf";

const FILE_MIB = 256;

/** It has bytes, since WebKit's private mode will not store a `Blob`. */
export interface StoredFile {
  bytes: Bytes;
  /** Whether the user added it, in which case no script may replace it. */
  isAdded: boolean;
}

const blobs = new WeakMap<Bytes, Blob>();

function blobOf(bytes: Bytes): Blob {
  const blob = blobs.get(bytes) ?? new Blob([bytes]);
  blobs.set(bytes, blob);
  return blob;
}

export class Files {
  constructor(readonly shelf: Shelf<StoredFile>) {}

  /** The files as blobs, which a worker gets without a copy. */
  get forWorker(): FileSet {
    const entries = [...this.shelf.all].map(
      ([name, { bytes, isAdded }]) => [name, { blob: blobOf(bytes), isAdded }] as const,
    );
    return new Map(entries);
  }

  /** Takes a copy of a file that the user chose, and says what became of it. */
  async add(file: File): Promise<string> {
    const name = file.name.normalize();
    if (file.size > FILE_MIB * 2 ** 20) {
      return `${name} is past the page's limit of ${FILE_MIB} MiB.`;
    }
    const buffer = await file.arrayBuffer().catch(() => undefined);
    if (!buffer) {
      return `${name} could not be read. If it is a folder, add the files in it.`;
    }

    const question = `There is a file named ${name} here already. Replace it?`;
    if (this.shelf.all.has(name) && !confirm(question)) {
      return `${name} was not replaced. To have both, rename one.`;
    }
    const fits = await this.shelf.setIfRoom(name, { bytes: new Uint8Array(buffer), isAdded: true });
    return fits ? `Added ${name}.` : `${name} was not added: the browser has no room for it.`;
  }
}
