import { basename, join } from 'node:path';
import { remember } from '../../files/memo.js';
import { writeFile } from '../../files/write.js';
import type { Command } from '../../process/run-process.js';
import type { Measured, TracedUnit } from '../model.js';
import type { PartsFolder, PartsIndex } from '../parts-folder.js';
import { consolidate } from './consolidate.js';
import { buildsOf } from './traced-builds.js';

/** A `TracedBuild`, unpacked. */
interface Build {
  number: number;
  /** The bit of its test. */
  test: bigint;
  traces: string[];
}

/** One shape of one source. */
interface Variant {
  path: string;
  name: string;
  builds: Build[];
  /** As the first of the builds has it. */
  unit: TracedUnit;
  sources: PartsIndex['sources'];
}

/** Sources that the same builds have. Only these can go in one call: gnatcov knows a unit by its name alone. */
interface Batch {
  folder: string;
  builds: Build[];
  sids: string[];
  variants: Variant[];
  /** What gnatcov has said so far, by the key of the builds that it was given. */
  reports: Map<string, Map<string, Measured>>;
}

const keyOf = (builds: readonly Build[]): string => builds.map(({ number }) => number).join();

function unpack(folder: string, files: Iterable<string>, ending: string): string[] {
  return [...files].map((content, number) => {
    const path = join(folder, `${number}${ending}`);
    writeFile(path, Buffer.from(content, 'base64'));
    return path;
  });
}

function batchOf(folder: string, builds: Build[], variants: Variant[]): Batch {
  for (const { unit, sources } of variants)
    for (const label of unit.files) writeFile(join(folder, 'src', basename(label)), sources[label]?.text ?? '');
  const sids = unpack(folder, new Set(variants.map(({ unit }) => unit.sid)), '.sid');
  return { folder, builds, sids, variants, reports: new Map() };
}

/** The traces of all tests, for gnatcov to read together, each with the sources that its own build had. */
export class JointTraces {
  private readonly batches: Batch[];

  /** Unpacks, into `scratch`, what bears on the sources with these `paths`. */
  constructor(
    folders: readonly PartsFolder[],
    paths: ReadonlySet<string>,
    scratch: string,
    private readonly gnatcov: Pick<Command, 'program' | 'env'>,
  ) {
    const variants = new Map<string, Variant>();
    let count = 0;
    let test = 1n;
    for (const parts of folders) {
      const { sources } = parts.index;
      const libraries = [...parts.libraries()];
      for (const { coverage } of parts.tests()) {
        for (const { traces, units } of coverage ? buildsOf(coverage, libraries) : []) {
          const number = count++;
          const build = { number, test, traces: unpack(join(scratch, `build-${number}`), traces, '.srctrace') };
          for (const unit of units) {
            for (const [label, shape] of Object.entries(unit.shapes)) {
              const path = sources[label]?.path;
              if (path === undefined || !paths.has(path)) continue;
              const first = (): Variant => ({ path, name: basename(label), builds: [], unit, sources });
              remember(variants, `${shape} ${path}`, first).builds.push(build);
            }
          }
        }
        test <<= 1n;
      }
    }
    const groups = new Map<string, Variant[]>();
    for (const variant of variants.values()) remember(groups, keyOf(variant.builds), () => []).push(variant);
    this.batches = [...groups.values()].map((group, number) =>
      batchOf(join(scratch, `batch-${number}`), group[0]?.builds ?? [], group),
    );
  }

  /** How many shapes the source has in the builds that took its decisions. */
  shapesOf(path: string): number {
    return this.batches.flatMap(({ variants }) => variants).filter((variant) => variant.path === path).length;
  }

  /** What the tests cover together, but for those with a bit in `without`. It leaves out what only one build has. */
  async *merged(without: bigint): AsyncGenerator<[path: string, measured: Measured]> {
    for (const { folder, builds, sids, variants, reports } of this.batches) {
      const chosen = builds.filter(({ test }) => (test & without) === 0n);
      if (chosen.length < 2) continue;
      let sources = reports.get(keyOf(chosen));
      if (!sources) {
        const traces = chosen.flatMap((build) => build.traces);
        const inputs = { sids, traces, sourceFolder: join(folder, 'src') };
        ({ sources } = await consolidate({ ...this.gnatcov, ...inputs, cwd: folder, level: 'stmt+mcdc' }));
        reports.set(keyOf(chosen), sources);
      }
      for (const { path, name } of variants) yield [path, sources.get(name) ?? { obligations: [], exempt: [] }];
    }
  }
}
