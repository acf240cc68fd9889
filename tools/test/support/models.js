import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixtures } from './folders.js';

export const modelCases = JSON.parse(readFileSync(join(fixtures, 'model-cases.json'), 'utf8')).models;

const INFIX = { implies: '->', iff: '<->', xor: 'xor' };
const LISTS = { exactlyOne: 'exactly_one', atMostOne: 'at_most_one' };

/** A formula of model-cases.json in the language of test.yaml. */
export function formulaText(formula) {
  if (typeof formula !== 'object') return String(formula);
  const [[operator, operands]] = Object.entries(formula);
  if (operator === 'not') return `not ${formulaText(operands)}`;
  const parts = operands.map(formulaText);
  return operator in INFIX
    ? `(${parts.join(` ${INFIX[operator]} `)})`
    : `${LISTS[operator] ?? operator}(${parts.join(', ')})`;
}

/** The files of a property test. YAML takes JSON. */
export const propertyTest = (name, settings) => ({
  [`tests/${name}/test.yaml`]:
    typeof settings === 'string'
      ? `driver: property\n${settings}`
      : JSON.stringify({ driver: 'property', ...settings }),
});
