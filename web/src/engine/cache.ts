// The last used of some objects in the engine's memory. It frees the others.

export class Cache<Value extends { free(): void }> {
  /** The last used comes last. */
  readonly #values = new Map<string, Value>();

  constructor(private readonly capacity: number) {}

  get(key: string): Value | undefined {
    const value = this.#values.get(key);
    if (value) {
      this.#values.delete(key);
      this.#values.set(key, value);
    }
    return value;
  }

  /** Takes a value over, and gives its key back. */
  add(key: string, value: Value): string {
    this.get(key)?.free();
    this.#values.set(key, value);

    for (const [oldKey, old] of this.#values) {
      if (this.#values.size <= this.capacity) {
        break;
      }
      old.free();
      this.#values.delete(oldKey);
    }
    return key;
  }
}
