import { join, relative } from 'node:path';
import { judgeReads } from '../affected/unforeseen-reads.js';
import type { Store } from '../cache/store.js';
import { remove } from '../files/write.js';
import { stage, stageRoots } from '../staging/stage.js';
import { keyOfReads } from '../observe/kept-work.js';
import { Observation } from '../observe/observation.js';
import { NO_READS, packReads } from '../observe/reads.js';
import { allFiles } from '../plan/inputs.js';
import { searchPathOf, type Plan, type Planner, type RunnablePlan } from '../plan/planner.js';
import type { BorrowCore } from '../process/scheduler.js';
import { isFailure, plainResult, type TestIdentity, type TestResult } from '../report/result.js';
import { finishInterruptedUpdate, SESSIONS_FOLDER } from '../sessions/recorded.js';
import { observeWidening } from '../steps/closure-gaps.js';
import { subprogramTally } from '../steps/gnatwhy3-calls.js';
import type { JointProof } from '../steps/joint-proof.js';
import { SharedWork } from '../steps/shared-work.js';
import { TestRun } from '../steps/test-run.js';
import { keepPart, measured } from './coverage/measured.js';
import { runAndJudge, type Verdict } from './judge.js';
import { fileNameOf, type TestRecord } from './record.js';
import type { Scratch } from './scratch.js';

export interface Executor {
  planner: Planner;
  store: Store;
  scratch: Scratch;
  borrowCore?: BorrowCore;
  joint?: JointProof | undefined;
  signal?: AbortSignal | undefined;
}

export function identityOf({ entry: { test }, key }: Plan, workspaceRoot: string): TestIdentity {
  return { name: test.name, folder: relative(workspaceRoot, test.folder), driver: test.driver ?? 'unknown', key };
}

/** The cores that a test is given out of a budget. */
export function coresFor(plan: Plan, budget: number): number {
  if ('decided' in plan) return 1;
  return plan.needs.alone || plan.settings.jobs === 0 ? budget : Math.min(plan.settings.jobs, budget);
}

export function alwaysRuns({ needs, settings }: RunnablePlan): boolean {
  return needs.uncached === true || settings.cache === false;
}

async function run(
  plan: RunnablePlan,
  executor: Executor,
  progress: (text: string) => void,
  earlier?: Observation,
): Promise<TestRecord> {
  const { planner, store, scratch, borrowCore = () => undefined, joint, signal } = executor;
  const { options, workspace } = planner;
  const { entry, client, tree, flags, settings, driver, toolchainKey, parts, env } = plan;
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
  const searchPath = searchPathOf(plan);
  const spellsOut = (path: string): boolean => allFiles(plan).some(({ bytes }) => bytes.includes(path));
  const observed = new Observation(
    { world: planner.world, ownFolders: [...staged.roots, tempFolder], searchPath, spellsOut },
    earlier,
  );
  const shared = new SharedWork(planner.keptIn(store), observed, searchPath);
  const given = {
    options,
    flags,
    client,
    tree,
    store,
    toolchainKey,
    env,
    tempFolder,
    cores,
    borrowCore,
    joint,
    signal,
    timeoutSeconds,
  };
  const testRun = new TestRun({ ...given, ...plan.site, observed, shared, progress, test: entry.test, stage: staged });
  const verdict = await runAndJudge(measured(plan, planner.coverage), testRun);
  await testRun.close();
  if (observed.wasHindered) return run(plan, executor, progress, observed);
  if (testRun.widerTree)
    return run({ ...plan, tree: testRun.widerTree }, { ...executor, joint: undefined }, progress, earlier);
  const isGreen = verdict.status === 'PASS' || verdict.status === 'XFAIL';
  const unforeseen = isGreen ? await judgeReads(planner, entry, testRun) : undefined;
  const { status, message, diff }: Verdict =
    unforeseen === undefined ? verdict : { status: 'ERROR', message: unforeseen };
  observeWidening(testRun);
  const doubt = settings.cache === false ? 'its test.yaml has "cache: false"' : observed.doubt;
  if (doubt !== undefined) testRun.note(`It always runs, because ${testRun.mask(doubt)}.`);
  const reads = packReads(observed.reads);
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
    repeatable: testRun.repeatable && doubt === undefined && !alwaysRuns(plan) && !options.updateSessions,
    readsKey: keyOfReads(reads),
    failsRun: isFailure({ status }) || (status === 'XPASS' && driver.mustFail === true),
    ran: {
      startedAt: since,
      cores,
      spent: testRun.spent,
      subprograms: subprogramTally(testRun),
      keptIn: isKept ? staged.workDir : undefined,
    },
  };
  const record = { result, parts, attachments: testRun.attachments, reads };
  if (isKept && options.coverage) keepPart(folder, record);
  return record;
}

/** Takes one planned test through staging, running and judging. */
export async function execute(plan: Plan, executor: Executor, progress: (text: string) => void): Promise<TestRecord> {
  if (!('decided' in plan)) return run(plan, executor, progress);
  const { status, message, missingTools } = plan.decided;
  const result = {
    ...plainResult(identityOf(plan, executor.planner.workspace.root), status, message),
    missingTools,
    readsKey: keyOfReads(NO_READS),
  };
  return { result, parts: plan.parts, attachments: {}, reads: NO_READS };
}
