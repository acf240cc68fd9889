import { readFileSync } from 'node:fs';
import { digestOfJson } from '../../files/digest.js';
import type { Stage } from '../../staging/stage.js';
import type { MeasuredFile } from '../library-files.js';
import { UNDETERMINED, type Coverage, type Measured, type TracedBuild, type TracedUnit } from '../model.js';
import { sourcesIn } from './units.js';

/** One instrumented build of a test, on disk. */
export interface Instrumented {
  /** Of the names of its traces. */
  prefix: string;
  sids: readonly string[];
  files: readonly MeasuredFile[];
  traces: readonly string[];
}

/** gnatcov's files give the length of each path before it, so a path is blanked by as many characters. */
export function packFile({ roots }: Stage, path: string): string {
  const stage = Buffer.from(roots[0]).toString('latin1');
  const blanked = readFileSync(path, 'latin1').replaceAll(stage, '/'.padEnd(stage.length, '_'));
  return Buffer.from(blanked, 'latin1').toString('base64');
}

const tookDecision = ({ obligations }: Measured): boolean =>
  obligations.some(([kind, , , , , hits]) => (kind === 'true' || kind === 'false') && hits > 0);

function shapeOf({ obligations }: Measured): string {
  return digestOfJson(
    obligations.map(([kind, line, column, , , hits]) => [
      kind,
      line,
      column,
      kind === 'statement' && hits === UNDETERMINED,
    ]),
  );
}

/** Those of the units with these SID files in which a decision was taken. */
function tracedUnits(sids: readonly string[], labels: readonly string[], found: Coverage['files']): TracedUnit[] {
  return sids.flatMap((sid) => {
    const files = sourcesIn(Buffer.from(sid, 'base64'), labels);
    const shapes = files.flatMap((label) => {
      const measured = found[label];
      return measured && tookDecision(measured) ? [[label, shapeOf(measured)] as const] : [];
    });
    return shapes.length > 0 ? { sid, files, shapes: Object.fromEntries(shapes) } : [];
  });
}

/** What a merge of MC/DC needs of a build, in a form that any checkout can use. `found` is what its traces cover. */
export function packBuild(stage: Stage, build: Instrumented, found: Coverage['files']): TracedBuild | undefined {
  const sids = build.sids.map((sid) => packFile(stage, sid));
  const units = tracedUnits(
    sids,
    build.files.map(({ label }) => label),
    found,
  );
  return units.length > 0 ? { traces: build.traces.map((trace) => packFile(stage, trace)), units } : undefined;
}

/** The builds of a test. One that 0.2.0 measured has only traces, so its units are taken from the libraries. */
export function buildsOf({ builds, traces, files }: Coverage, libraries: readonly Coverage[]): TracedBuild[] {
  if (!traces) return builds ?? [];
  return libraries.map(({ sids = [], files: all }) => ({ traces, units: tracedUnits(sids, Object.keys(all), files) }));
}
