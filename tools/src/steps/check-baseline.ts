import { join } from 'node:path';
import { differences, OutputMismatch, textOf } from '../baseline/compare.js';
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

/** The baseline as it was hashed. */
export function readBaseline({ setting: { client, test } }: TestRun, file?: string): string | undefined {
  const name = (file === undefined ? [ownBaselineName(test), 'test.out'] : [file]).find((each) =>
    client.files.has(each),
  );
  const baseline = client.files.get(name ?? '');
  return baseline && decodeText(baseline.bytes, join(test.yaml.label, '..', name ?? ''));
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
  const { test, client } = run.setting;
  const baseline = readBaseline(run, rules.file);
  const diff = await differences(baseline ?? '', output, style);
  if (diff === undefined && (baseline !== undefined || !required)) return undefined;
  const file = rules.file ?? ownBaselineName(test);
  const content = textOf(comparedLines(output, style));
  // Removing a variant's baseline would put the shared one in force.
  const mustStay = required || (file !== 'test.out' && client.files.has('test.out'));
  return new OutputMismatch(diff ?? '', { file, content: content === '' && !mustStay ? null : content });
}

export async function checkBaseline(run: TestRun, output: string, rules: BaselineRules): Promise<void> {
  const mismatch = await baselineMismatch(run, output, rules);
  if (mismatch) throw mismatch;
}
