import { basename, relative } from 'node:path';
import { splitLines } from '../baseline/normalise.js';
import { isWithin } from '../files/paths.js';
import type { Gap } from '../report/assurance.js';
import type { TestRun } from './test-run.js';

const UNPROVED_MESSAGE = /^(.+?):(\d+):(\d+): (low|medium|high): (.*)$/;

/** Records a proof's counts, and its unproved checks with the paths of the user's own files. */
export function recordProof(
  run: TestRun,
  units: { name: string; checks: number; unproved: number }[],
  output: string,
): void {
  const { client, tree, libraries } = run.setting;
  const { root } = libraries.workspace;
  const files = [...[...(tree?.files.values() ?? [])].map(({ file }) => file), ...client.files.values()];
  const paths = new Map(
    files.flatMap(({ origin }) =>
      origin && isWithin(root, origin.path) ? [[basename(origin.path), origin.path]] : [],
    ),
  );
  const gaps = splitLines(output).flatMap((text): Gap[] => {
    const [, name, line, column, severity = '', message = ''] = UNPROVED_MESSAGE.exec(text) ?? [];
    if (name === undefined) return [];
    const own = client.files.get(name)?.origin?.path;
    const path = own && isWithin(root, own) ? own : paths.get(basename(name));
    return [
      {
        standing: 'unproved',
        kind: 'check',
        unit: basename(name).replace(/\.[^.]*$/, ''),
        subprogram: '',
        file: path ? relative(root, path) : name,
        line: Number(line),
        column: Number(column),
        message: `${severity}: ${message}`,
        isNew: true,
      },
    ];
  });
  const subprograms = units.map(({ name, checks, unproved }) => ({
    unit: name,
    subprogram: '',
    proved: checks - unproved,
  }));
  run.findings.proof = { subprograms, gaps };
  run.findings.counts = {
    checks: units.reduce((sum, unit) => sum + unit.checks, 0),
    unproved: units.reduce((sum, unit) => sum + unit.unproved, 0),
  };
}

export function addSolverTime({ findings }: TestRun, attempts: readonly { seconds: number }[]): void {
  for (const { seconds } of attempts) findings.solverSeconds = (findings.solverSeconds ?? 0) + seconds;
}
