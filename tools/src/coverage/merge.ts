import { UsageError } from '../errors.js';
import { remember } from '../files/memo.js';
import { NO_CODE, nameOfMethod, type Kind, type Measured, type Method, type TestPart } from './model.js';
import type { PartsFolder, Source } from './parts-folder.js';

/** An obligation, over all tests. */
export interface Tally {
  kind: Kind;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  hits: number;
  /** A bit for each test that covers it, by its place in `Merged.tests`. */
  tests: bigint;
}

export interface MergedFile extends Source {
  /** In the order of the source. */
  tallies: Tally[];
  exempt: ReadonlySet<number>;
}

export interface MergedTest extends Omit<TestPart, 'coverage'> {
  isMeasured: boolean;
}

export interface Merged extends Method {
  files: MergedFile[];
  tests: MergedTest[];
  /** Why the report is partial. */
  problems: string[];
}

const KINDS: readonly Kind[] = ['line', 'statement', 'true', 'false', 'condition'];
/** GNAT's columns stay below this. */
const COLUMNS = 2 ** 16;

/** The union of what is covered in one source. Obligations are matched by place: gnatcov's numbers for them vary. */
export class FileMerger {
  private readonly tallies = new Map<number, Tally>();
  private readonly codeless = new Set<Tally>();
  private readonly exempt = new Set<number>();

  constructor(readonly source: Source) {}

  /** `tests` has the bit of the test that this comes from, if any. */
  add({ obligations, exempt }: Measured, tests = 0n): void {
    for (const line of exempt) this.exempt.add(line);
    for (const [kind, line, column, endLine, endColumn, hits] of obligations) {
      const key = (line * COLUMNS + column) * KINDS.length + KINDS.indexOf(kind);
      let tally = this.tallies.get(key);
      if (!tally) this.tallies.set(key, (tally = { kind, line, column, endLine, endColumn, hits: 0, tests: 0n }));
      if (hits === NO_CODE) this.codeless.add(tally);
      else if (hits > 0) {
        tally.hits += hits;
        tally.tests |= tests;
      }
    }
  }

  result(): MergedFile {
    const tallies = [...this.tallies].sort(([a], [b]) => a - b).map(([, tally]) => tally);
    return {
      ...this.source,
      exempt: this.exempt,
      tallies: tallies.filter((each) => each.hits > 0 || !this.codeless.has(each)),
    };
  }
}

/** Merges folders of parts, holding one part at a time. The mergers are by path. */
export function mergeParts(
  folders: readonly PartsFolder[],
): Omit<Merged, 'files'> & { mergers: Map<string, FileMerger> } {
  const [first] = folders;
  if (!first) throw new UsageError('There is no coverage to report. Run the tests with --coverage.');
  const { backEnd, level } = first.index;
  const mergers = new Map<string, FileMerger>();
  const tests: MergedTest[] = [];
  for (const parts of folders) {
    const { folder, index } = parts;
    const refuse = (difference: string): never => {
      throw new UsageError(
        `The coverage in ${folder} cannot be merged with the rest: ${difference}. Run its tests again.`,
      );
    };
    if (nameOfMethod(index) !== nameOfMethod(first.index))
      refuse(`it was measured by ${nameOfMethod(index)}, not ${nameOfMethod(first.index)}`);
    const add = (files: Record<string, Measured>, bit?: bigint): void => {
      for (const [label, measured] of Object.entries(files)) {
        const source = index.sources[label];
        if (!source) continue;
        const merger = remember(mergers, source.path, () => new FileMerger(source));
        if (merger.source.digest !== source.digest) refuse(`it is of another version of ${source.path}`);
        merger.add(measured, bit);
      }
    };
    for (const { files } of parts.libraries()) add(files);
    for (const { coverage, ...test } of parts.tests()) {
      add(coverage?.files ?? {}, 1n << BigInt(tests.length));
      tests.push({ ...test, isMeasured: coverage !== undefined });
    }
  }
  const problems = [
    ...tests.flatMap(({ name, status, message, failsRun }) =>
      failsRun ? [`${name}: ${status}${message && `: ${message}`}`] : [],
    ),
    ...new Set(folders.flatMap(({ index }) => index.problems)),
  ];
  return { backEnd, level, mergers, tests, problems };
}
