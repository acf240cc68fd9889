import { TestFailure, TestSkip } from '../../errors.js';
import { refuseUnreadScenario } from '../../steps/scenario.js';
import type { TestRun } from '../../steps/test-run.js';
import { buildMains, expandedCode } from './build.js';
import { executeMain } from './execute.js';
import { readGroup, wantsTimings, type Member } from './group.js';
import { swapInModel } from './model.js';
import { shows } from './options.js';
import { findingsOf, type MainOutcome } from './outcome.js';
import type { ExpectSettings } from './settings.js';
import { timeBenchmarks } from './timings.js';

const FAILURES_IN_MESSAGE = 5;

async function runMain(run: TestRun, member: Member): Promise<MainOutcome> {
  const { options } = member;
  // Instrumented code is slower, and is not what the timings or the budget are about.
  const isPlain = !run.setting.options.coverage;
  const execution = await executeMain(run, member);
  const timed = isPlain && wantsTimings(member) && execution.failure === undefined;
  const { rows, failure = execution.failure } = timed ? await timeBenchmarks(run, member, execution) : {};
  const printsCode = isPlain && shows(options, 'debug') && execution.events.some(({ kind }) => kind === 'code');
  const found = { member, execution, benchmarks: rows, code: printsCode ? await expandedCode(run, member) : undefined };
  if (failure !== undefined) return { ...found, verdict: 'failed', message: failure };
  const budget = (options.budget ?? Infinity) * options.perfFactor;
  if (!isPlain || execution.seconds <= budget) return { ...found, verdict: 'passed', message: '' };
  run.repeatable = false;
  run.findings.notes.push(`${member.file} took longer than its budget of ${budget} s`);
  return { ...found, verdict: 'over_budget', message: `${execution.seconds.toFixed(3)} s, for ${budget} s` };
}

/** A main must pass on both sides. Those that failed already are not run again. */
async function runAgainstModel(run: TestRun, outcomes: readonly MainOutcome[]): Promise<void> {
  const due = outcomes.filter(({ member, verdict }) => member.options.usesModel && !/failed|skipped/.test(verdict));
  if (due.length === 0) return;
  swapInModel(run);
  run.addToLog('With the model in place:');
  const members = due.map(({ member }) => member);
  const unbuilt = await buildMains(run, members, true);
  for (const outcome of due) {
    const failure = unbuilt.get(outcome.member) ?? (await executeMain(run, outcome.member)).failure;
    if (failure !== undefined) Object.assign(outcome, { verdict: 'failed', message: `with the model: ${failure}` });
  }
}

function judge(outcomes: readonly MainOutcome[]): void {
  const failed = outcomes.filter(({ verdict }) => verdict === 'failed');
  const ran = outcomes.filter(({ verdict }) => verdict !== 'skipped');
  if (ran.length === 0)
    throw new TestSkip(`no main is selected by ${[...new Set(outcomes.map(({ message }) => message))].join(' and ')}`);
  if (failed.length === 0) return;
  const shown = failed
    .slice(0, FAILURES_IN_MESSAGE)
    .map(({ member, message }) => (message.startsWith(member.file) ? message : `${member.file}: ${message}`));
  throw new TestFailure(`${failed.length} of ${ran.length} failed: ${shown.join('; ')}`);
}

export async function runGroup(settings: ExpectSettings, run: TestRun): Promise<void> {
  refuseUnreadScenario(run, settings);
  const { options, members } = readGroup(settings.options, run.setting);
  const selected = members.filter(({ skippedBy }) => !skippedBy);
  const unbuilt = selected.length > 0 ? await buildMains(run, selected, false) : undefined;
  const outcomes: MainOutcome[] = [];
  for (const member of members) {
    const { skippedBy } = member;
    const failure = unbuilt?.get(member);
    run.setting.progress(member.name);
    if (skippedBy) outcomes.push({ member, verdict: 'skipped', message: skippedBy });
    else outcomes.push(failure ? { member, verdict: 'failed', message: failure } : await runMain(run, member));
  }
  // The model's lines would be counted as the library's.
  if (settings.model !== undefined && !run.setting.options.coverage) await runAgainstModel(run, outcomes);
  Object.assign(run.findings, findingsOf(outcomes, options));
  for (const { member, verdict, message } of outcomes)
    if (verdict === 'failed') run.addToLog(`FAILED ${member.name}: ${message}`);
  judge(outcomes);
}
