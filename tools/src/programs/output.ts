import { differences, OutputMismatch } from '../baseline/compare.js';
import { TestError } from '../errors.js';
import { baselineLabel, baselineName, checkBaseline, requireBaseline } from '../steps/check-baseline.js';
import type { TestRun } from '../steps/test-run.js';
import { locateKey } from '../suite/test-yaml.js';
import { caseBaseline, forCase } from './cases.js';
import type { OutputSettings } from './fields.js';

/** What a test holds its programs' output to. */
export interface OutputRule {
  /** Whether some output is expected, so that a program which prints other text fails. */
  expectsText: boolean;
  check: (output: string) => Promise<void>;
}

/** In SPARKlib's own tests a test.out is a proof's baseline, which upstream never reads for a program. */
function isSparklibTest({ setting: { tree, libraries } }: TestRun): boolean {
  return tree?.projects.usesSparklib === true && libraries.plain.length === 0;
}

/** `why` says what keeps the baseline from being compared, and how to change that. */
export function refuseBaseline(run: TestRun, why: string): void {
  const baseline = baselineName(run, caseBaseline(run.setting.test));
  if (baseline !== undefined) throw new TestError(`${baselineLabel(run, baseline)} would not be compared: ${why}`);
}

function ignoreOutput(run: TestRun, settings: OutputSettings): OutputRule {
  const keys = { expected: settings.expected, mask: settings.mask, status: settings.status === 'compare' || undefined };
  const [key] = Object.entries(keys).find(([, value]) => value !== undefined) ?? [];
  if (key !== undefined) {
    throw new TestError(
      `${locateKey(run.setting.test.yaml, [key])}: ${key}: it has no effect beside "output: ignore". Remove one of the two.`,
    );
  }
  refuseBaseline(run, 'test.yaml says "output: ignore". Remove the file or the key.');
  return { expectsText: false, check: () => Promise.resolve() };
}

/** Refuses, before any work is done, a baseline that is missing or that would be passed over. */
export function outputRule(run: TestRun, settings: OutputSettings): OutputRule {
  if (settings.output === 'ignore') return ignoreOutput(run, settings);
  const { test, client } = run.setting;
  const { mask: masks } = settings;
  const expected = settings.expected && forCase(settings.expected, test);
  const file = expected ?? caseBaseline(test);
  const usual = baselineName(run);
  const passOver = (why: string): void => {
    if (usual !== undefined && usual !== file) run.note(`${usual} is not compared, as ${why}.`);
  };
  if (expected !== undefined) {
    requireBaseline(run, expected);
    passOver('"expected" names another file');
  } else if (file !== undefined) passOver('each case has its own baseline');
  else if (isSparklibTest(run)) {
    passOver('a test of SPARKlib must be silent unless it sets "expected"');
    const check = async (output: string): Promise<void> => {
      const diff = await differences('', output, 'program', masks);
      if (diff !== undefined) throw new OutputMismatch(diff);
    };
    return { expectsText: false, check };
  }
  return {
    expectsText: /\S/.test(client.files.get(baselineName(run, file) ?? '')?.bytes.toString() ?? ''),
    check: (output) => checkBaseline(run, output, { style: 'program', file, masks, required: expected !== undefined }),
  };
}
