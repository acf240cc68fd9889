import { join } from 'node:path';
import { differences, OutputMismatch, textOf, type ProposedBaseline } from '../baseline/compare.js';
import { comparedLines, type BaselineStyle } from '../baseline/normalise.js';
import { TestError } from '../errors.js';
import { decodeText } from '../files/read.js';
import { ownBaselineName } from '../suite/test-case.js';
import type { TestRun } from './test-run.js';

export interface BaselineRules {
  style: BaselineStyle;
  /** An absent baseline is an error, where otherwise it means no output. */
  required?: boolean;
  /** In place of test.out. */
  file?: string | undefined;
}

/** The baseline file that is in force. */
export function baselineName({ setting: { client, test } }: TestRun, file?: string): string | undefined {
  return (file === undefined ? [ownBaselineName(test), 'test.out'] : [file]).find((each) => client.files.has(each));
}

export const baselineLabel = (run: TestRun, name = ''): string => join(run.setting.test.yaml.label, '..', name);

/** The baseline as it was hashed. */
export function readBaseline(run: TestRun, file?: string): string | undefined {
  const name = baselineName(run, file);
  const baseline = run.setting.client.files.get(name ?? '');
  return baseline && decodeText(baseline.bytes, baselineLabel(run, name));
}

/** The change to the test's own baseline file that gives it this content. */
export function proposal(run: TestRun, content: string, rules: Omit<BaselineRules, 'style'> = {}): ProposedBaseline {
  const { test, client } = run.setting;
  const file = rules.file ?? ownBaselineName(test);
  // Removing a variant's baseline would put the shared one in force.
  const mustStay = rules.required === true || (file !== 'test.out' && client.files.has('test.out'));
  return { file, content: content === '' && !mustStay ? null : content };
}

/** Refuses before the work is done, when the test has no baseline to compare with afterwards. */
export function requireBaseline(run: TestRun, file?: string): void {
  if (readBaseline(run, file) === undefined && !run.setting.options.rewrite) {
    throw new TestError(
      `The test has no baseline ${file ?? 'test.out'}. Make one with "run-tests --rewrite", and review it.`,
    );
  }
}

/** The failure that `output` gives, if it is not the baseline. */
export async function baselineMismatch(
  run: TestRun,
  output: string,
  rules: BaselineRules,
): Promise<OutputMismatch | undefined> {
  const { style, required = false } = rules;
  const baseline = readBaseline(run, rules.file);
  const diff = await differences(baseline ?? '', output, style);
  if (diff === undefined && (baseline !== undefined || !required)) return undefined;
  return new OutputMismatch(diff ?? '', proposal(run, textOf(comparedLines(output, style)), rules));
}

export async function checkBaseline(run: TestRun, output: string, rules: BaselineRules): Promise<void> {
  const mismatch = await baselineMismatch(run, output, rules);
  if (mismatch) throw mismatch;
}
