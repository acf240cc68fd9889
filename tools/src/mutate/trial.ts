import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import type { Store } from '../cache/store.js';
import { UsageError } from '../errors.js';
import { hasChanged } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import { allFiles } from '../plan/inputs.js';
import { searchPathOf, type Plan, type Planner } from '../plan/planner.js';
import { schedule } from '../process/scheduler.js';
import { resultLine } from '../report/console.js';
import type { TestResult } from '../report/result.js';
import { libraryPaths, type PrivateRuns } from '../run/private-runs.js';
import { findRecord } from '../run/record.js';
import { gnat } from '../toolchain/gnat.js';
import { edited, isAda, type Fate, type Mutant, type Source } from './mutant.js';

/** A program may take this much longer with a mutant than its whole test took without. */
const SLOWDOWN = 5;
const SLACK_SECONDS = 10;
const QUIET = 'pragma Warnings (Off); pragma Style_Checks (Off); ';

/** A test that passes without a mutant. */
interface Judge {
  plan: Plan;
  control: TestResult;
}

/** Tries mutants on the tests that reach them. A mutant exists only in memory and in the tests' staged copies. */
export class MutantTrial {
  /** Every file of a library that is not an installed one. */
  readonly sources: Source[];
  private readonly reach = new Map<string, Plan[]>();
  private readonly judges = new Map<Plan, Judge>();

  /** `plans` include the libraries' compile checks, which know the sources that no test reaches. */
  constructor(
    private readonly runs: PrivateRuns,
    private readonly planner: Planner,
    private readonly plans: readonly Plan[],
    private readonly cores: number,
  ) {
    for (const plan of plans) {
      for (const path of new Set(libraryPaths(plan))) {
        const tests = remember(this.reach, path, () => []);
        if (plan.entry.library === undefined) tests.push(plan);
      }
    }
    const { root } = planner.workspace;
    this.sources = [...this.reach.keys()]
      .sort()
      .map((path) => ({ path, label: relative(root, path), text: readFileSync(path, 'latin1') }));
  }

  private reaching({ edits }: Mutant): Plan[] {
    return [...new Set(edits.flatMap(({ source }) => this.reach.get(source.path) ?? []))];
  }

  private inParallel<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
    const jobs = items.map((item) => ({ cores: 1, memoryMb: 0, run: () => work(item) }));
    return schedule(jobs, { cores: this.cores, memoryMb: 0 });
  }

  /** A test that fails anyway would catch every mutant. Returns the tests that cannot take part. */
  async runControls(mutants: readonly Mutant[], known: Store): Promise<TestResult[]> {
    const unplanned = this.plans.filter((plan) => 'decided' in plan && plan.entry.library === undefined);
    const absent: TestResult[] = [];
    await this.inParallel(
      [...new Set([...mutants.flatMap((each) => this.reaching(each)), ...unplanned])],
      async (plan) => {
        const { record } = await findRecord(this.planner.keptIn(known), plan.key, searchPathOf(plan));
        const control = record?.result ?? (await this.runs.execute(plan, this.planner));
        if (control.status === 'PASS') this.judges.set(plan, { plan, control });
        else absent.push(control);
      },
    );
    const failing = absent.filter(({ failsRun }) => failsRun).map((result) => resultLine(result));
    if (failing.length === 0) return absent;
    throw new UsageError(
      `These tests fail with no mutant. Mend them, or choose others with --tests.\n${failing.sort().join('\n')}`,
    );
  }

  async tryAll(mutants: readonly Mutant[], onFate: (fate: Fate) => void): Promise<Fate[]> {
    const fates = new Map<Mutant, Fate>();
    await this.inParallel(mutants, async (mutant) => {
      const fate = await this.try(mutant);
      fates.set(mutant, fate);
      onFate(fate);
    });
    return mutants.flatMap((mutant) => fates.get(mutant) ?? []);
  }

  /** Runs the cheapest test first, and stops at the first that notices. */
  private async try(mutant: Mutant): Promise<Fate> {
    const judges = this.reaching(mutant)
      .flatMap((plan) => this.judges.get(plan) ?? [])
      .sort((a, b) => a.control.seconds - b.control.seconds);
    const reachedBy = judges.map(({ control }) => control.name);
    const fate: Fate = { mutant, status: 'not reached', reachedBy, testsRun: 0, seconds: 0 };
    if (judges.length === 0) return fate;
    let planner = await this.plant(mutant, false);
    fate.status = 'survived';
    for (const judge of judges) {
      let result = await this.runWith(planner, judge);
      // Else a library that takes warnings for errors would have its survivors left out of the score.
      if (statusOf(result, judge.control) === 'unbuildable' && result.failedBuild?.hasWarnings) {
        planner = await this.plant(mutant, true);
        result = await this.runWith(planner, judge);
      }
      refuseChanges(judge.plan);
      fate.testsRun++;
      fate.seconds += result.seconds;
      if (result.status === 'PASS') continue;
      const status = statusOf(result, judge.control);
      Object.assign(fate, { status, by: result.name, message: result.message });
      if (status !== 'not judged') break;
    }
    return fate;
  }

  /** A planner that sees the mutant in the place of the library's text. */
  private async plant({ edits }: Mutant, isQuiet: boolean): Promise<Planner> {
    const planner = await this.runs.planner(this.planner.workspace, this.planner.options);
    for (const edit of edits) {
      const text = edited(edit.source.text, edit);
      const planted = isQuiet && isAda(edit.source) ? text.replace(/^(\xef\xbb\xbf)?/, `$&${QUIET}`) : text;
      planner.libraries.view.substitute(edit.source.path, Buffer.from(planted, 'latin1'));
    }
    return planner;
  }

  private async runWith(planner: Planner, { plan: { entry }, control }: Judge): Promise<TestResult> {
    const plan = await planner.plan(entry);
    // A proof that fails takes far longer than one that holds, so only programs get the shorter limit.
    if ('decided' in plan || plan.driver.target !== 'test') return this.runs.execute(plan, planner);
    const own = plan.settings.timeout ?? plan.driver.defaultTimeout;
    const timeout = Math.min(own, Math.ceil(SLACK_SECONDS + SLOWDOWN * control.seconds));
    const result = await this.runs.execute({ ...plan, settings: { ...plan.settings, timeout } }, planner);
    // The control may have compiled next to nothing, so a slow build says nothing about the mutant.
    return result.timedOut?.includes(gnat.name) ? this.runs.execute(plan, planner) : result;
  }
}

/** A test that the user breaks meanwhile would catch every later mutant. */
function refuseChanges(plan: Plan): void {
  const changed = 'decided' in plan ? undefined : allFiles(plan).find(hasChanged)?.origin;
  if (changed) throw new UsageError(`${changed.path} changed during the run, so there is no score. Run it again.`);
}

function statusOf({ status, failedBuild, timedOut }: TestResult, control: TestResult): Fate['status'] {
  if (failedBuild && !control.failedBuild) return 'unbuildable';
  if (status !== 'FAIL') return 'not judged';
  return timedOut ? 'timed out' : 'caught';
}
