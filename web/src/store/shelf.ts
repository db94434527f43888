// Records that all tabs share. Each is written alone, so no tab overwrites what another added.

import { read, readUnder, warnOfLoss, write, type Key } from "./database";

export class Shelf<Value> {
  onChange: () => void = () => undefined;

  /** Tells the other tabs the name of each record that changes. */
  readonly #channel: BroadcastChannel;

  private constructor(
    private readonly path: Key,
    private readonly records: Map<string, Value>,
  ) {
    this.#channel = new BroadcastChannel(JSON.stringify(path));
    this.#channel.onmessage = async ({ data: name }: MessageEvent<string>) => {
      this.#remember(name, await read<Value>([...path, name]));
    };
  }

  static async load<Value>(path: Key): Promise<Shelf<Value>> {
    const records = await readUnder<Value>(path);
    return new Shelf(path, new Map(records.map(([[name = ""], value]) => [name, value])));
  }

  get all(): ReadonlyMap<string, Value> {
    return this.records;
  }

  /** Changes a record at once, or with no value removes it. */
  set(name: string, value: Value | undefined): void {
    this.#remember(name, value);
    this.#write(name, value).catch(warnOfLoss);
  }

  /** Changes a record only if the browser has room for it, and says whether it had. */
  async setIfRoom(name: string, value: Value): Promise<boolean> {
    try {
      await this.#write(name, value);
    } catch (error) {
      if (error instanceof DOMException && error.name === "QuotaExceededError") {
        return false;
      }
      warnOfLoss();
    }
    this.#remember(name, value);
    return true;
  }

  async #write(name: string, value: Value | undefined): Promise<void> {
    await write([[[...this.path, name], value]]);
    this.#channel.postMessage(name);
  }

  #remember(name: string, value: Value | undefined): void {
    if (value === undefined) {
      this.records.delete(name);
    } else {
      this.records.set(name, value);
    }
    this.onChange();
  }
}
