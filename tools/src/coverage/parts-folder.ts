import { join } from 'node:path';
import { UsageError } from '../errors.js';
import { readJsonIfSound } from '../files/read.js';
import { resetOwnFolder, writeFile } from '../files/write.js';
import type { Coverage, Method, TestPart } from './model.js';

const VERSION = 2;
/** The first version differs only in how it keeps traces for MC/DC. */
const READABLE = [1, VERSION];

export interface CoveredSource {
  /** Relative to the workspace. */
  path: string;
  digest: string;
  text: string;
}

export interface PartsIndex extends Method {
  /** By label. A file that is not here is no part of a library. */
  sources: Partial<Record<string, CoveredSource>>;
  /** Why the report is partial, besides failed tests. */
  problems: string[];
}

interface StoredIndex extends PartsIndex {
  version: number;
  libraries: number;
  tests: number;
}

/** Writes the coverage of a run so that any machine can merge it. Each part has a file, to be read one at a time. */
export class PartsWriter {
  private libraries = 0;
  private tests = 0;

  constructor(private readonly folder: string) {
    resetOwnFolder(folder);
  }

  addLibrary(census: Coverage): void {
    writeFile(join(this.folder, `library-${this.libraries++}.json`), JSON.stringify(census));
  }

  addTest(part: TestPart): void {
    writeFile(join(this.folder, `test-${this.tests++}.json`), JSON.stringify(part));
  }

  close(index: PartsIndex): void {
    const stored: StoredIndex = { ...index, version: VERSION, libraries: this.libraries, tests: this.tests };
    writeFile(join(this.folder, 'index.json'), JSON.stringify(stored));
  }
}

export class PartsFolder {
  readonly index: StoredIndex;

  constructor(readonly folder: string) {
    this.index = this.read('index.json') as StoredIndex;
    if (!READABLE.includes(this.index.version))
      throw new UsageError(`${folder} is from another release of nx-ada. Run its tests again.`);
  }

  *libraries(): Generator<Coverage> {
    for (let number = 0; number < this.index.libraries; number++) yield this.read(`library-${number}.json`) as Coverage;
  }

  *tests(): Generator<TestPart> {
    for (let number = 0; number < this.index.tests; number++) yield this.read(`test-${number}.json`) as TestPart;
  }

  private read(name: string): unknown {
    const path = join(this.folder, name);
    const content = readJsonIfSound(path);
    if (!content) throw new UsageError(`${path} is missing or damaged. Run its tests with coverage again.`);
    return content;
  }
}
