import type { Store } from '../cache/store.js';
import { UsageError } from '../errors.js';
import type { Entry } from '../plan/catalogue.js';
import type { Plan } from '../plan/planner.js';
import { printable } from '../report/console.js';
import { stampOf } from '../report/stamp.js';
import { withPrivateRuns } from '../run/private-runs.js';
import type { RunOptions } from '../suite/run-options.js';
import type { Workspace } from '../suite/workspace.js';
import { chooseMutants } from './choose.js';
import { countOf, positionOf, readable, scoreOf, MUTANT_STATUSES, type Fate, type Mutant } from './mutant.js';
import { writeMutationReport } from './mutation-report.js';
import { MutantTrial } from './trial.js';

const LONGEST_QUOTE = 50;

export interface MutationRequest {
  workspace: Workspace;
  options: RunOptions;
  entries: readonly Entry[];
  paths: readonly string[];
  base?: string;
  /** The results of earlier runs, which spare the run of a test with no mutant. */
  known: Store;
  /** Where the reports go. Absent to list the mutants and try none. */
  outputFolder?: string;
}

function describe({ name, edits: [{ source, start, end, replacement }] }: Mutant): string {
  const quote = (text: string): string => {
    const line = readable(text).trim().replaceAll(/\s+/g, ' ');
    return `"${line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}...` : line}"`;
  };
  const { line, column } = positionOf(source, start);
  return name ?? `${source.label}:${line}:${column}: ${quote(source.text.slice(start, end))} to ${quote(replacement)}`;
}

const say = (line: string): void => console.log(printable(line));

function sayFate({ status, mutant, by, message = '' }: Fate): void {
  const cause = by === undefined ? '' : status === 'not judged' ? ` (${by}: ${message})` : ` (${by})`;
  say(`${status.padEnd(12)} ${describe(mutant)}${cause}`);
}

/** Prints each mutant's fate and the totals, and writes the reports. Returns the score, if any mutant was tried. */
export function mutate(request: MutationRequest): Promise<number | undefined> {
  const { workspace, options, entries, paths, base, known, outputFolder } = request;
  return withPrivateRuns(async (runs) => {
    // Taken first, as the sources are read now, and the user may commit during the run.
    const stamp = await stampOf(workspace.root);
    // The cores go to several mutants at once.
    const planner = await runs.planner(workspace, { ...options, cores: 1 });
    const plans: Plan[] = [];
    for (const entry of entries) plans.push(await planner.plan(entry));
    const trial = new MutantTrial(runs, planner, plans, options.cores);
    const mutants = await chooseMutants(paths, base, trial.sources);
    if (mutants.length === 0) {
      if (base === undefined || trial.sources.length === 0)
        throw new UsageError('There is nothing to mutate. Check "libraries" in workspace.json, and the paths given.');
      say(`No code that can be mutated has changed since ${base}.`);
    }
    if (outputFolder === undefined) for (const mutant of mutants) say(describe(mutant));
    if (outputFolder === undefined || mutants.length === 0) return undefined;

    say(`Trying ${mutants.length} mutants.`);
    const absent = await trial.runControls(mutants, known);
    const fates = await trial.tryAll(mutants, sayFate);
    say('Summary:');
    for (const status of MUTANT_STATUSES)
      if (countOf(fates, status) > 0) say(`  ${status.padEnd(12)} ${countOf(fates, status)}`);
    if (absent.length > 0) say(`${absent.length} tests took no part, as they are skipped or expected to fail.`);
    say(`Report: ${writeMutationReport(outputFolder, fates, stamp)}`);
    const score = scoreOf(fates);
    if (Number.isNaN(score)) throw new UsageError('No mutant builds, so the tests were not measured.');
    say(`Score: ${Math.floor(score * 10) / 10}%`);
    return score;
  });
}
