// The browser's storage, as small records whose keys are paths.

import { createStore, promisifyRequest } from "idb-keyval";
import { notify } from "../notices";

export type Key = string[];

/** A record to write. One with no value is removed. */
export type Change = [key: Key, value?: unknown];

const database = createStore("tetro", "work");
let hasWarned = false;
let lastWrite: Promise<unknown> = Promise.resolve();

export function warnOfLoss(): void {
  if (!hasWarned) {
    notify("This browser is not keeping your work. Download what you need before you leave.");
  }
  hasWarned = true;
}

/** A name that no other tab will choose, and that sorts after the earlier ones. */
export function newId(): string {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return `${lastTime}-${Math.random().toString(36).slice(2)}`;
}
let lastTime = 0;

/** The records at a path and under it, in order, each with the rest of its key. */
export async function readUnder<Value>(path: Key): Promise<[Key, Value][]> {
  try {
    // An array sorts after every string.
    const range = IDBKeyRange.bound(path, [...path, []]);
    const [keys, values] = await database("readonly", (records) =>
      Promise.all([
        promisifyRequest(records.getAllKeys(range)),
        promisifyRequest(records.getAll(range) as IDBRequest<Value[]>),
      ]),
    );
    return values.map((value, place) => [(keys[place] as Key).slice(path.length), value]);
  } catch {
    warnOfLoss();
    return [];
  }
}

export async function read<Value>(key: Key): Promise<Value | undefined> {
  const [record] = await readUnder<Value>(key);
  return record?.[1];
}

/** Makes all of these changes, or fails and makes none. */
export function write(changes: Change[]): Promise<void> {
  const written = commit(changes);
  lastWrite = Promise.allSettled([written]);
  return written;
}

/** Waits for every write so far. One that is queued behind another is lost if the page closes. */
export async function allWritten(): Promise<void> {
  await lastWrite;
}

async function commit(changes: Change[]): Promise<void> {
  await database("readwrite", (records) => {
    for (const [key, value] of changes) {
      if (value === undefined) {
        records.delete(key);
      } else {
        records.put(value, key);
      }
    }
    // Left to commit by itself, it would be lost if the page closed first.
    records.transaction.commit();
    return promisifyRequest(records.transaction);
  });
}

/** Writes in the background, and tells the user if that fails. */
export function keep(changes: Change[]): void {
  write(changes).catch(warnOfLoss);
}

/** Asks the browser not to clear the site when it has been left for a while. */
export function askToPersist(): void {
  if (isSecureContext) {
    void navigator.storage.persist();
  }
}
