import type { Shelf } from '../cache/store.js';
import type { KeptWork } from '../observe/kept-work.js';
import type { Observation } from '../observe/observation.js';
import { packReads, type Reads } from '../observe/reads.js';

/** A build that compiles also links, but what only the linker reads has no bearing on an object. */
const FOR_THE_LINKER = /\.[ao]$/;

export interface StoredWork<T> {
  /** What an earlier test made, from reads that still hold. */
  value: T | undefined;
  /** Call it on using the value. The test then depends on those reads too. */
  accept: () => void;
  /** Keeps what this test has made instead, with all that its processes have read so far. */
  keep: (value: T) => void;
}

/** One test's view of the objects and proofs that tests share through the store. */
export class SharedWork {
  private readonly inherited = new Set<string>();
  private last: { count: number; readsKey: string } | undefined;

  constructor(
    private readonly kept: KeptWork,
    private readonly observed: Observation,
    private readonly searchPath: string,
  ) {}

  async find<T>(shelf: Shelf, key: string): Promise<StoredWork<T>> {
    const { kept, observed, inherited } = this;
    const { place, hit } = await kept.find<T>(shelf, key, this.searchPath);
    return {
      value: hit?.value,
      accept: () => {
        if (!hit || inherited.has(hit.readsKey)) return;
        inherited.add(hit.readsKey);
        observed.inherit(kept.readsAt(hit.readsKey).reads);
      },
      keep: (value) => {
        if (observed.doubt === undefined) kept.keep(shelf, place, value, this.keepReads(observed.ownReads));
      },
    };
  }

  /** For work that is used whenever it is found. */
  async take<T>(shelf: Shelf, key: string): Promise<StoredWork<T>> {
    const offer = await this.find<T>(shelf, key);
    offer.accept();
    return offer;
  }

  private keepReads(reads: Reads): string {
    // Reads are only ever added.
    if (this.last?.count !== reads.size) {
      const packed = packReads(new Map([...reads].filter(([label]) => !FOR_THE_LINKER.test(label))));
      this.last = { count: reads.size, readsKey: this.kept.keepReads(packed) };
    }
    return this.last.readsKey;
  }
}
