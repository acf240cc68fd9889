import { TestError } from '../../errors.js';
import type { Code } from '../../harness/code.js';
import { withHarness } from '../../harness/harness.js';
import { intendedOf } from '../../harness/raises.js';
import { standAloneMain, type ExportedCase } from '../../harness/stand-alone.js';
import type { TestRun } from '../../steps/test-run.js';
import { caseOf } from './cases/spaces.js';
import { callsOf, callText, caseText, fill, type CallStep } from './cases/steps.js';
import { judgeCases } from './judge-cases.js';
import { outlineOf, type OutlinedTrace } from './outline.js';
import { calleeOf, programFor, spelt, type Spellings } from './program.js';
import { readExtent, type TraceSettings } from './settings.js';
import { shrinkTrace } from './shrink.js';
import { resultsOf, stopOf, type RunCase } from './tally.js';

function statementsFor(step: CallStep): Spellings {
  // The compiler refuses a literal that is sure to fail a check, so the second spelling hides its value.
  const hidden = fill(
    step.form,
    (index) => `Long_Long_Long_Integer'Pos (Long_Long_Long_Integer'Value ("${step.numbers[index] ?? 0}"))`,
  );
  const calls = [...new Set([callText(step), hidden])];
  return {
    procedure: calls.map((call) => `   ${call};`),
    function: [
      ...calls.map((call) => `   Ada.Text_IO.Put_Line (${call}'Image);`),
      ...calls.map((call) => `   declare Nx_Result renames ${call}; begin null; end;`),
    ],
  };
}

export async function exportTraceCase(settings: TraceSettings, run: TestRun, words: string[]): Promise<ExportedCase> {
  const [name = '', number = '', ...rest] = words;
  const wantsShrunk = rest.join() === 'shrunk';
  if (!/^[1-9]\d*$/.test(number) || (rest.length > 0 && !wantsShrunk)) {
    throw new TestError(
      `Name a trace and the number of a case, and add "shrunk" for its shrunk form. The traces are: ${Object.keys(settings.traces).join(', ')}.`,
    );
  }
  const { traces } = await outlineOf(settings, run, readExtent(settings, { trace: [name], case: [number] }));
  const trace = traces[0] as OutlinedTrace;
  const forms = new Set(callsOf(caseOf(trace.space, Number(number))).map(({ form }) => form));
  const { judged, shrunk } = await withHarness(
    run,
    settings,
    programFor(settings, run, [...forms]),
    async (harness) => {
      const [only] = (await judgeCases(harness, trace).next()).value as [RunCase];
      return {
        judged: only,
        shrunk: only.verdict === 'failed' ? await shrinkTrace(harness, only.steps, only.outcome) : undefined,
      };
    },
  );
  if (wantsShrunk && !shrunk) throw new TestError(`Case ${number} does not fail, so it has no shrunk form.`);
  const description = [
    `${name} (${trace.place}), case ${number} of ${trace.space.count}`,
    `  calls:   ${caseText(judged.steps)}`,
    ...(resultsOf(judged) ? [`  results: ${resultsOf(judged)}`] : []),
    `  verdict: ${judged.verdict}${judged.verdict === 'passed' ? '' : ` ${stopOf(judged)}`}`,
    ...(shrunk ? [`  shrunk:  ${caseText(shrunk)}`] : []),
  ].join('\n');
  const calls = callsOf(wantsShrunk && shrunk ? shrunk : judged.steps);
  const guarded = (step: CallStep): Code => {
    const call = spelt(settings, run, step.form, statementsFor(step));
    const names = intendedOf(settings.raises, calleeOf(step.form));
    return names.length > 0 ? ['   begin', call, `   exception when ${names.join(' | ')} => null; end;`] : call;
  };
  const statements = calls.length === 0 ? '   null;' : calls.map(guarded);
  return { description, main: standAloneMain(run, settings, { statements }) };
}
