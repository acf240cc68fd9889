import { readMark } from '../../../ada/package-spec.js';
import { TokenCursor } from '../../../ada/token-cursor.js';
import { spelling, tokenize } from '../../../ada/tokens.js';
import type { HarnessSettings } from '../../../harness/needs.js';
import { isDiscrete, isTransparent, constrainedBy } from '../../../harness/values/description.js';
import { contextFor, typesOfTest } from '../../../harness/values/types-of-test.js';
import { ValueCode, VALUES_CONTEXT } from '../../../harness/values/value-code.js';
import type { TestRun } from '../../../steps/test-run.js';
import type { Model } from './model.js';

/** Gives each input that has no generator, and that the solver cannot make, one that follows from its type. */
export async function deriveGenerators(run: TestRun, settings: HarnessSettings, model: Model): Promise<void> {
  const { types, main } = await typesOfTest(run, settings);
  const values = new ValueCode(types, () => undefined);
  const derived = model.inputs.filter((input) => {
    if (input.generator) return false;
    const cursor = new TokenCursor(tokenize(input.type.text));
    const type = constrainedBy(types.describe(readMark(cursor), main), spelling(cursor.until()));
    if ((isDiscrete(type) && type.conditions.length === 0) || values.obstacleTo(type) !== undefined) return false;
    input.generator = { ...input.type, text: values.maker(type), written: input.type.text };
    if (isTransparent(type)) input.image ??= { ...input.generator, text: `${values.shower(type)} (${input.name})` };
    return true;
  });
  if (derived.length === 0) return;
  const context = [VALUES_CONTEXT, contextFor(types, [])];
  model.derived = { inputs: derived, context, declarations: values.declarations };
}
