import { join, relative } from 'node:path';
import type { Store } from '../cache/store.js';
import { remove } from '../files/write.js';
import { stage, stageRoots } from '../staging/stage.js';
import type { Plan, Planner, RunnablePlan } from '../plan/planner.js';
import type { BorrowCore } from '../process/scheduler.js';
import { isFailure, plainResult, type TestIdentity, type TestResult } from '../report/result.js';
import { finishInterruptedUpdate, SESSIONS_FOLDER } from '../sessions/recorded.js';
import { subprogramTally } from '../steps/gnatwhy3-calls.js';
import type { JointProof } from '../steps/joint-proof.js';
import { TestRun } from '../steps/test-run.js';
import { keepPart, measured } from './coverage/measured.js';
import { runAndJudge } from './judge.js';
import { fileNameOf, type TestRecord } from './record.js';
import type { Scratch } from './scratch.js';

export interface Executor {
  planner: Planner;
  store: Store;
  scratch: Scratch;
  borrowCore?: BorrowCore;
  joint?: JointProof | undefined;
}

export function identityOf({ entry: { test }, key }: Plan, workspaceRoot: string): TestIdentity {
  return { name: test.name, folder: relative(workspaceRoot, test.folder), driver: test.driver ?? 'unknown', key };
}

/** The cores that a test is given out of a budget. */
export function coresFor(plan: Plan, budget: number): number {
  if ('decided' in plan) return 1;
  return plan.needs.alone || plan.settings.jobs === 0 ? budget : Math.min(plan.settings.jobs, budget);
}

async function run(
  plan: RunnablePlan,
  { planner, store, scratch, borrowCore = () => undefined, joint }: Executor,
  progress: (text: string) => void,
): Promise<TestRecord> {
  const { options, workspace } = planner;
  const { tools, libraries } = plan.site;
  const { entry, client, tree, flags, settings, driver, toolchainKey, parts } = plan;
  const cores = options.updateSessions ? options.cores : coresFor(plan, options.cores);
  // With fewer cores than it asked for, the same work takes longer.
  const timeoutSeconds =
    (settings.timeout ?? driver.defaultTimeout) * options.timeoutFactor * Math.max(1, settings.jobs / cores);
  if (options.updateSessions) finishInterruptedUpdate(join(entry.test.folder, SESSIONS_FOLDER));
  const folder = join(scratch.workRoot, fileNameOf(entry.project));
  const startedAt = Date.now();
  stageRoots(folder).forEach(remove);
  const staged = stage(folder, client, tree);
  const { tempFolder } = scratch;
  const setting = {
    options,
    flags,
    client,
    libraries,
    tree,
    tools,
    store,
    toolchainKey,
    tempFolder,
    cores,
    borrowCore,
    joint,
    timeoutSeconds,
    progress,
  };
  const testRun = new TestRun({ ...setting, test: entry.test, stage: staged });
  const { status, message, diff } = await runAndJudge(measured(plan, planner.coverage), testRun);
  if (testRun.widerTree) {
    const wider = await run({ ...plan, tree: testRun.widerTree }, { planner, store, scratch, borrowCore }, progress);
    return { ...wider, result: { ...wider.result, repeatable: false } };
  }
  const isKept =
    options.cleanup === 'none' || (options.cleanup === 'passing' && status !== 'PASS' && status !== 'SKIP');
  if (!isKept) staged.roots.forEach(remove);
  const since = startedAt - Math.round(testRun.earlierSeconds * 1000);
  const result: TestResult = {
    ...plainResult(identityOf(plan, workspace.root), status, message),
    ...testRun.findings,
    diff,
    log: testRun.log,
    seconds: (Date.now() - since) / 1000,
    repeatable: testRun.repeatable && !plan.needs.uncached && !options.updateSessions,
    failsRun: isFailure({ status }) || (status === 'XPASS' && driver.mustFail === true),
    ran: {
      startedAt: since,
      cores,
      spent: testRun.spent,
      subprograms: subprogramTally(testRun),
      keptIn: isKept ? staged.workDir : undefined,
    },
  };
  const record = { result, parts, attachments: testRun.attachments };
  if (isKept && options.coverage) keepPart(folder, record);
  return record;
}

/** Takes one planned test through staging, running and judging. */
export async function execute(plan: Plan, executor: Executor, progress: (text: string) => void): Promise<TestRecord> {
  if (!('decided' in plan)) return run(plan, executor, progress);
  const { status, message, missingTools } = plan.decided;
  const result = { ...plainResult(identityOf(plan, executor.planner.workspace.root), status, message), missingTools };
  return { result, parts: plan.parts, attachments: {} };
}
