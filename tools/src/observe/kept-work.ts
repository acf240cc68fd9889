import type { Shelf, Store } from '../cache/store.js';
import { digestOf, digestOfJson } from '../files/digest.js';
import { remember } from '../files/memo.js';
import { NO_READS, unpackReads, type Reads } from './reads.js';
import type { World } from './world.js';

/** Work whose reads differ without end, as they do if it picks files at random, takes no more places than this. */
const MAX_PLACES = 8;

interface Kept {
  /** The key of its reads, which much other work shares. */
  readsKey: string;
  value: unknown;
}

export interface Found<T> {
  /** The key under which it lies, or else under which it is to be kept. */
  place: string;
  hit?: { value: T; readsKey: string };
}

interface Checked {
  packed: string;
  reads: Reads;
  /** By PATH: nothing if the reads hold, or else a digest of what they would find now. */
  differences: Map<string, string | undefined>;
}

export const keyOfReads = (packed: string): string => digestOf(packed);

/**
 * The work in a store whose reads still hold. A cache server never replaces an entry, so the same work on other data
 * lies under a further key, made from what the first one's reads find now. Every machine works that key out alike.
 */
export class KeptWork {
  private readonly checked = new Map<string, Checked>();
  private readonly sent = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly world: World,
  ) {}

  /** `searchPath` is the PATH under which the work would be done. */
  async find<T>(shelf: Shelf, key: string, searchPath: string): Promise<Found<T>> {
    const { store } = this;
    let place = key;
    for (let depth = 1; ; depth++) {
      await store.fetch(shelf, [place]);
      const kept = store.get(shelf, place) as Kept | undefined;
      const checked = kept && (this.checked.get(kept.readsKey) ?? (await this.load(kept.readsKey)));
      if (!kept || !checked) return { place };
      const difference = remember(checked.differences, searchPath, () => this.differenceIn(checked.reads, searchPath));
      if (difference === undefined) return { place, hit: { value: kept.value as T, readsKey: kept.readsKey } };
      if (depth === MAX_PLACES) return { place };
      place = digestOfJson([place, difference]);
    }
  }

  /** Whether or not its reads hold. */
  firstAt(shelf: Shelf, key: string): unknown {
    return (this.store.get(shelf, key) as Kept | undefined)?.value;
  }

  /** Keeps some reads, and returns the key by which work refers to them. */
  keepReads(packed: string): string {
    const key = keyOfReads(packed);
    if (!this.sent.has(key)) this.store.put('reads', key, packed);
    this.sent.add(key);
    this.learn(key, packed);
    return key;
  }

  keep(shelf: Shelf, place: string, value: unknown, readsKey: string): void {
    this.store.put(shelf, place, { readsKey, value } satisfies Kept);
  }

  /** For a key that `find` or `keepReads` gave. */
  readsAt(key: string): Pick<Checked, 'packed' | 'reads'> {
    return this.checked.get(key) ?? this.learn(key, NO_READS);
  }

  private async load(key: string): Promise<Checked | undefined> {
    await this.store.fetch('reads', [key]);
    const packed = this.checked.get(key)?.packed ?? (this.store.get('reads', key) as string | undefined);
    return packed === undefined ? undefined : this.learn(key, packed);
  }

  private learn(key: string, packed: string): Checked {
    return remember(this.checked, key, () => ({ packed, reads: unpackReads(packed), differences: new Map() }));
  }

  private differenceIn(reads: Reads, searchPath: string): string | undefined {
    const { world } = this;
    const changed = world.changedAmong(reads, searchPath);
    world.digests.save();
    return changed.length === 0
      ? undefined
      : digestOfJson(changed.map((label) => [label, world.stateOf(label, searchPath)]));
  }
}
