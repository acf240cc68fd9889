import { basename, join, parse } from 'node:path';
import * as z from 'zod';
import type { Gap } from '../assurance.js';
import type { BenchmarkRow } from '../benchmarks.js';
import type { TestResult } from '../result.js';

/** A proof as a shard file of version 1 holds it: figures for each unit, and messages that name no unit. */
export const proofOfVersion1 = z.object({
  units: z.array(z.object({ name: z.string(), checks: z.int(), unproved: z.int().nonnegative() })),
  unproved: z.array(
    z.object({ file: z.string(), line: z.int(), column: z.int(), severity: z.string(), message: z.string() }),
  ),
});

export interface ResultOfVersion1 extends Omit<TestResult, 'proof'> {
  proof?: z.output<typeof proofOfVersion1>;
}

const NOTE = 'nx-ada 0.2.0 counted justified checks among the proved, and recorded no assumption or unanalysed body';

/** The message without names, values and hints, such as "overflow check". */
function kindOf(message: string): string {
  const [head = ''] = message.replaceAll(/"[^"]*"/g, '').split(/[,[(]| might fail/, 1);
  return (head.toLowerCase().match(/[a-z]+/g) ?? ['check']).join(' ');
}

/** Version 1 holds an `expect` group's mains and benchmarks only in the tables that show them. */
function dataOfTables({ driver, tables = [] }: ResultOfVersion1): Pick<TestResult, 'mains' | 'benchmarks'> {
  if (driver !== 'expect') return {};
  const [mains, timings] = ['Mains', 'Benchmarks'].map((name) => tables.find(({ title }) => title === name));
  return {
    mains: mains?.rows.map(({ cells: [name = ''] }) => name),
    benchmarks: timings?.rows.map(
      ({ cells }) => Object.fromEntries(timings.columns.map((name, at) => [name, cells[at]])) as BenchmarkRow,
    ),
  };
}

/** Version 1 does not say which checks a baseline listed, so all are new in a test that failed the run. */
export function migrateResult({ proof, ...stored }: ResultOfVersion1): TestResult {
  const result = { ...stored, ...dataOfTables(stored) };
  if (!proof) return result;
  const common = { standing: 'unproved', subprogram: '', isNew: result.failsRun } as const;
  // A unit's name, once for each of its unproved checks that has no message yet.
  const waiting = proof.units.flatMap(({ name, unproved }) => Array<string>(unproved).fill(name));
  const takeUnitOf = (file: string): string | undefined => {
    const index = waiting.findIndex((unit) => [parse(file).name, basename(file)].includes(basename(unit)));
    return index < 0 ? undefined : waiting.splice(index, 1)[0];
  };
  const ownUnits = proof.unproved.map(({ file }) => takeUnitOf(file));
  const described = proof.unproved.map(({ severity, message, ...place }, index): Gap => ({
    ...common,
    ...place,
    kind: kindOf(message),
    // The checks of an instance or a subunit lie in a file of another name.
    unit: ownUnits[index] ?? waiting.shift() ?? parse(place.file).name,
    message: `${severity}: ${message}`,
  }));
  const atTest = { file: join(result.folder, 'test.yaml'), line: 1, column: 1 };
  const undescribed = waiting.map((unit): Gap => ({
    ...common,
    ...atTest,
    kind: 'check',
    unit,
    message: `a check of ${unit} is not proved`,
  }));
  const subprograms = proof.units.map(({ name, checks, unproved }) => ({
    unit: name,
    subprogram: '',
    proved: checks - unproved,
  }));
  return { ...result, notes: [...result.notes, NOTE], proof: { subprograms, gaps: [...described, ...undescribed] } };
}
