import { TestFailure, TestSkip } from '../../errors.js';
import { withHarness, type Harness } from '../../harness/harness.js';
import { shellLine } from '../../process/quote.js';
import { refuseUnreadScenario } from '../../steps/scenario.js';
import type { TestRun } from '../../steps/test-run.js';
import { caseOf } from './cases/spaces.js';
import { judgeCases, VERDICTS } from './judge-cases.js';
import { outlineOf, type OutlinedTrace } from './outline.js';
import { programFor } from './program.js';
import { readExtent, type TraceSettings } from './settings.js';
import { shrinkTrace } from './shrink.js';
import { shortText, stopOf, summaryTable, TraceTally } from './tally.js';

const MAX_LISTED = 1000;
const PROGRESS_MS = 500;

function listing({ name, place, space, selection }: OutlinedTrace): string[] {
  const numbers = Array.from({ length: Math.min(selection.size, MAX_LISTED) }, (_, position) => selection.at(position));
  return [
    `${name} (${place}): ${space.count} cases${selection.size < space.count ? `, ${selection.size} selected` : ''}`,
    ...numbers.map((number) => `  ${number}: ${shortText(caseOf(space, number))}`),
    ...(selection.size > MAX_LISTED ? [`  ... and ${selection.size - MAX_LISTED} more: list a range with --case`] : []),
  ];
}

async function runTrace(harness: Harness, run: TestRun, tally: TraceTally): Promise<void> {
  const { name, selection } = tally.trace;
  let shownAt = Date.now();
  for await (const batch of judgeCases(harness, tally.trace)) {
    for (const judged of batch) tally.add(judged);
    if (Date.now() - shownAt < PROGRESS_MS) continue;
    shownAt = Date.now();
    run.setting.progress(`${name}: ${tally.judged} of ${selection.size} cases, ${tally.counts.failed} failed`);
  }
}

async function describeFailures(harness: Harness, run: TestRun, { trace, failures }: TraceTally): Promise<string[]> {
  const lines: string[] = [];
  for (const failure of failures.values()) {
    const { number, steps, outcome } = failure;
    lines.push(
      `${trace.place}: ${trace.name}, case ${number} failed ${stopOf(failure)}`,
      `  case:   ${shortText(steps)}`,
      `  shrunk: ${shortText(await shrinkTrace(harness, steps, outcome)) || 'no call is needed'}`,
      `  ${shellLine(['nx-ada', 'case', run.setting.test.name, trace.name, String(number)])}`,
    );
  }
  return lines;
}

function notesOn({ trace: { name, space, selection }, counts, judged, hasPassedCall }: TraceTally): string[] {
  if (space.count === 0) return [`The trace ${name} has no case: a "be st" rejects every value.`];
  if (judged < selection.size) return [`The trace ${name} was stopped after ${judged} of ${selection.size} cases.`];
  return [
    ...(judged < space.count ? [`Only ${judged} of the ${space.count} cases of the trace ${name} were selected.`] : []),
    ...(judged > 0 && counts.failed === 0 && !hasPassedCall
      ? [`Every case of the trace ${name} ${counts.passed > 0 ? 'that makes a call ' : ''}is inconclusive or filtered.`]
      : []),
  ];
}

export async function runTraces(settings: TraceSettings, run: TestRun): Promise<void> {
  refuseUnreadScenario(run, settings);
  const { findings, setting } = run;
  const isListing = setting.flags.list !== undefined;
  const { traces, forms } = await outlineOf(settings, run, readExtent(settings, setting.flags), isListing);
  if (isListing) {
    findings.output = traces.flatMap(listing).join('\n');
    throw new TestSkip('listed, not run');
  }
  const tallies = traces.map((trace) => new TraceTally(trace, traces.length));
  const total = (verdict: (typeof VERDICTS)[number]): number =>
    tallies.reduce((sum, { counts }) => sum + counts[verdict], 0);
  const failures: string[] = [];
  await withHarness(run, settings, programFor(settings, run, forms.all), async (harness) => {
    try {
      for (const tally of tallies) {
        await runTrace(harness, run, tally);
        failures.push(...(await describeFailures(harness, run, tally)));
      }
    } finally {
      // A run that times out still shows how far it got.
      findings.counts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, total(verdict)]));
      findings.tables = [summaryTable(tallies), ...tallies.map((tally) => tally.table())];
      findings.notes.push(...tallies.flatMap(notesOn));
      if (failures.length > 0) findings.output = failures.join('\n');
    }
  });
  const judged = tallies.reduce((sum, tally) => sum + tally.judged, 0);
  if (total('failed') > 0) throw new TestFailure(`${total('failed')} of ${judged} cases failed`);
  if (tallies.some(({ hasPassedCall }) => hasPassedCall)) return;
  const which = total('passed') > 0 ? 'case that makes a call' : 'case';
  throw new TestFailure(`no ${which} passed: ${total('inconclusive')} inconclusive, ${total('filtered')} filtered`);
}
