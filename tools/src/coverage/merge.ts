import { UsageError } from '../errors.js';
import { remember } from '../files/memo.js';
import {
  NO_CODE,
  UNDETERMINED,
  nameOfMethod,
  type Coverage,
  type Kind,
  type Measured,
  type Method,
  type Obligation,
  type TestPart,
} from './model.js';
import { parenthesesSkipper } from './parentheses.js';
import type { PartsFolder, CoveredSource } from './parts-folder.js';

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
  /** Some build could not instrument it. That matters only if it has no hits. */
  isUndetermined?: boolean;
}

export interface MergedFile extends CoveredSource {
  /** In the order of the source. */
  tallies: Tally[];
  exempt: ReadonlySet<number>;
}

export interface MergedTest extends Omit<TestPart, 'coverage'> {
  isMeasured: boolean;
  /** Of a test with no statement or outcome of its own: how many conditions lose their independence pair without it. */
  pairsNeedingIt?: number;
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

/** Obligations are matched by place, since gnatcov's numbers for them vary. Places sort in the order of the source. */
export function placeOf(kind: Kind, line: number, column: number): number {
  return (line * COLUMNS + column) * KINDS.length + KINDS.indexOf(kind);
}

/** The union of what is covered in one source. */
export class FileMerger {
  private readonly tallies = new Map<number, Tally>();
  private readonly codeless = new Set<Tally>();
  private readonly exempt = new Set<number>();

  private readonly skipParentheses: ReturnType<typeof parenthesesSkipper>;

  constructor(readonly source: CoveredSource) {
    this.skipParentheses = parenthesesSkipper(source.text);
  }

  /** `tests` has the bit of the test that this comes from, if any. */
  add({ obligations, exempt }: Measured, tests = 0n): void {
    for (const line of exempt) this.exempt.add(line);
    for (const [kind, line, column, endLine, endColumn, hits] of obligations) {
      const start = kind === 'statement' ? this.skipParentheses(line, column) : ([line, column] as const);
      const key = placeOf(kind, ...start);
      let tally = this.tallies.get(key);
      if (!tally) this.tallies.set(key, (tally = { kind, line, column, endLine, endColumn, hits: 0, tests: 0n }));
      if (hits === NO_CODE) this.codeless.add(tally);
      else if (hits === UNDETERMINED) tally.isUndetermined = true;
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

/** Of two results for one obligation, the one that tells more. */
function strongerHits(one: number, other: number): number {
  return one > 0 || other > 0 ? Math.max(one, other) : Math.min(one, other);
}

/** What the builds of one test cover between them. */
export function uniteBuilds(builds: readonly Coverage['files'][]): Coverage['files'] {
  const united: Coverage['files'] = {};
  for (const [label, file] of builds.flatMap((files) => Object.entries(files))) {
    const obligations = new Map<number, Obligation>();
    for (const obligation of [...(united[label]?.obligations ?? []), ...file.obligations]) {
      const [kind, line, column, endLine, endColumn, hits] = obligation;
      const key = placeOf(kind, line, column);
      obligations.set(key, [
        kind,
        line,
        column,
        endLine,
        endColumn,
        strongerHits(hits, obligations.get(key)?.[5] ?? 0),
      ]);
    }
    united[label] = { ...file, obligations: [...obligations.values()] };
  }
  return united;
}

/** Merges folders of parts, holding one part at a time. */
export function mergeParts(folders: readonly PartsFolder[]): Merged {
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
  const files = [...mergers.values()].map((merger) => merger.result()).filter(({ tallies }) => tallies.length > 0);
  return { backEnd, level, files: files.sort((a, b) => (a.path < b.path ? -1 : 1)), tests, problems };
}
