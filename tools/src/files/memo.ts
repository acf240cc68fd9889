/** A Map or a WeakMap. */
interface Memory<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The value kept under `key`, computed on first use. */
export function remember<K, V>(known: Memory<K, V>, key: K, compute: () => V): V {
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as V;
}

const lasting: { age: () => void }[] = [];

/** A module's memory of what follows from some content. In a process that lives on, `ageMemos` keeps it from growing. */
export class LastingMemo<K, V> implements Memory<K, V> {
  private recent = new Map<K, V>();
  private older = new Map<K, V>();

  constructor() {
    lasting.push(this);
  }

  has(key: K): boolean {
    return this.recent.has(key) || this.older.has(key);
  }

  get(key: K): V | undefined {
    if (!this.recent.has(key) && this.older.has(key)) this.set(key, this.older.get(key) as V);
    return this.recent.get(key);
  }

  set(key: K, value: V): void {
    this.recent.set(key, value);
  }

  age(): void {
    this.older = this.recent;
    this.recent = new Map();
  }
}

/** Forgets all that has not been used since the last call. */
export function ageMemos(): void {
  for (const memo of lasting) memo.age();
}
