import { dirname, join, relative } from 'node:path';
import { BYTE_ORDER_MARK, textOfBytes } from '../baseline/bytes.js';
import { differences, OutputMismatch, textOf, type ProposedBaseline } from '../baseline/compare.js';
import { comparedLines, type BaselineStyle } from '../baseline/normalise.js';
import { TestError } from '../errors.js';
import { decodeText } from '../files/read.js';
import type { ClientFiles } from '../projects/client-files.js';
import { ownBaselineName } from '../suite/test-case.js';
import type { TestRun } from './test-run.js';

const UTF16_MARK = /^(\udcff\udcfe|\udcfe\udcff)/;

export interface BaselineRules {
  style: BaselineStyle;
  /** An absent baseline is an error, where otherwise it means no output. */
  required?: boolean;
  /** In place of test.out. */
  file?: string | undefined;
  /** Patterns whose matches count as equal. */
  masks?: readonly string[] | undefined;
}

/** The baseline file that is in force. */
export function baselineName({ setting: { client, test } }: TestRun, file?: string): string | undefined {
  return (file === undefined ? [ownBaselineName(test), 'test.out'] : [file]).find((each) => client.files.has(each));
}

export const baselineLabel = ({ setting: { client, test } }: TestRun, name = ''): string =>
  join(test.yaml.label, '..', relative(client.home, originOf(client, name)));

/** The baseline as it was hashed. */
export function readBaseline(run: TestRun, file?: string): string | undefined {
  const name = baselineName(run, file);
  const baseline = run.setting.client.files.get(name ?? '');
  return baseline && decodeText(baseline.bytes, baselineLabel(run, name));
}

/** A program's baseline may hold any bytes. A mark at its start is an editor's, unless the program prints one too. */
function readBytewise(run: TestRun, output: string, file?: string): string | undefined {
  const bytes = run.setting.client.files.get(baselineName(run, file) ?? '')?.bytes;
  if (!bytes) return undefined;
  const text = textOfBytes(bytes);
  // An editor that saved it as UTF-16 gets the same answer as for any other file.
  if (UTF16_MARK.test(text) && !UTF16_MARK.test(output)) return readBaseline(run, file);
  return text.startsWith(BYTE_ORDER_MARK) && !output.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
}

/** Where a file of the working directory came from, or would have. It may be data from outside the test. */
function originOf({ files, places, home }: ClientFiles, file: string): string {
  let folder = dirname(file);
  while (folder !== '.' && !places.has(folder)) folder = dirname(folder);
  return files.get(file)?.origin?.path ?? join(places.get(folder) ?? home, relative(folder, file));
}

/** The change to the test's own baseline file that gives it this content. */
export function proposal(run: TestRun, content: string, rules: Omit<BaselineRules, 'style'> = {}): ProposedBaseline {
  const { test, client } = run.setting;
  const file = rules.file ?? ownBaselineName(test);
  // Removing a variant's baseline would put the shared one in force.
  const mustStay = rules.required === true || (file !== 'test.out' && client.files.has('test.out'));
  return { file: relative(client.home, originOf(client, file)), content: content === '' && !mustStay ? null : content };
}

/** Refuses before the work is done, when the test has no baseline to compare with afterwards. */
export function requireBaseline(run: TestRun, file?: string): void {
  if (baselineName(run, file) === undefined && !run.setting.options.rewrite) {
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
  const baseline = style === 'proof' ? readBaseline(run, rules.file) : readBytewise(run, output, rules.file);
  const diff = await differences(baseline ?? '', output, style, rules.masks);
  if (diff === undefined && (baseline !== undefined || !required)) return undefined;
  return new OutputMismatch(diff ?? '', proposal(run, textOf(comparedLines(output, style)), rules));
}

export async function checkBaseline(run: TestRun, output: string, rules: BaselineRules): Promise<void> {
  const mismatch = await baselineMismatch(run, output, rules);
  if (mismatch) throw mismatch;
}
