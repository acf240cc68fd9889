import { TestError } from '../../errors.js';
import { locateText } from '../../harness/code.js';
import type { TestRun } from '../../steps/test-run.js';
import { locateKey } from '../../suite/test-yaml.js';
import { expand } from './cases/expand.js';
import { fewestCases } from './cases/foresee.js';
import { keepsAll, rangeOfCases, reduce, type Selection } from './cases/reduce.js';
import type { Space } from './cases/spaces.js';
import { Forms } from './cases/steps.js';
import { limit } from './language/limits.js';
import { parseTrace } from './language/parse.js';
import { TraceError } from './language/trace-error.js';
import type { Extent, TraceSettings } from './settings.js';
import { askTypeValues } from './type-values.js';

const REMEDY = 'Add "reduce", or run a range with --case';

export interface OutlinedTrace {
  name: string;
  /** Its file and line. */
  place: string;
  space: Space;
  selection: Selection;
}

export interface Outline {
  traces: OutlinedTrace[];
  forms: Forms;
}

/** Parses and counts the traces that a run is about, and selects their cases. */
export async function outlineOf(
  settings: TraceSettings,
  run: TestRun,
  extent: Extent,
  isListing = false,
): Promise<Outline> {
  const { yaml } = run.setting.test;
  const { range, reduction } = extent;
  const about = <Result>(name: string, work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof TraceError)) throw error;
      throw new TestError(`${locateText(yaml, ['traces', name], error.near)}: traces.${name}: ${error.message}`);
    }
  };

  const typeUsers = new Map<string, string>();
  const parsed = extent.traces.map((name) => {
    const types = new Set<string>();
    const trace = about(name, () => parseTrace(settings.traces[name] ?? '', settings.repeats, types));
    for (const type of types) typeUsers.set(type, name);
    return { name, trace };
  });
  const types = await askTypeValues(settings, run, typeUsers);
  const forms = new Forms();
  const traces = parsed.map(({ name, trace }) =>
    about(name, () => {
      const fewest = fewestCases(trace, types);
      if (!isListing && !range && keepsAll(reduction)) limit('cases', fewest, REMEDY);
      const space = expand(name, trace, forms, types);
      const selection = range ? rangeOfCases(range.from, Math.min(range.to, space.count)) : reduce(space, reduction);
      if (!isListing) limit('cases', selection.size, REMEDY);
      return { name, place: locateKey(yaml, ['traces', name]), space, selection };
    }),
  );
  if (range && traces.every(({ selection }) => selection.size === 0)) {
    const sizes = traces.map(({ name, space }) => `${name} has ${space.count}`);
    throw new TestError(`There is no case ${range.from}: ${sizes.join(', ')}.`);
  }
  return { traces, forms };
}
