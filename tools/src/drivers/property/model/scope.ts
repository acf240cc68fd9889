import { readExpression } from '../../../ada/expression.js';
import { substitute } from '../../../ada/names.js';
import { around } from '../../../harness/inputs/input-code.js';
import type { KeyPath } from '../../../suite/validate.js';

/** Where a model stands in the test's model, and how its Ada text is restated there. */
export interface ModelScope {
  /** The tags above it, each with its dot. */
  prefix: string;
  key: KeyPath;
  /** The names of the models that it is within. */
  within: readonly string[];
  expression: (text: string) => string;
  statements: (text: string) => string;
}

/** With no comment at its end, and one semicolon. */
export function asStatements(text: string): string {
  return `${around('', { text, key: [] }, '').text.replace(/;$/, '')};`;
}

export const TOP_SCOPE: ModelScope = {
  prefix: '',
  key: [],
  within: [],
  expression: (text) => text,
  statements: asStatements,
};

export interface Component {
  /** An input of the embedded model. */
  name: string;
  type: string;
  /** What it stands for in the model above. */
  at: string;
}

/** `set` stores the only component, which morphisms then change in a copy. */
export function scopeWithin(
  outer: ModelScope,
  tag: string,
  model: string,
  components: Component[],
  set?: string,
): ModelScope {
  const bindings = new Map(
    components.map(({ name, at }) => [name.toLowerCase(), readExpression(at).kind === 'operation' ? `(${at})` : at]),
  );
  const statements = (text: string): string => {
    const [only] = components;
    if (set === undefined || !only) return substitute(text, bindings);
    const copy = `Nx_Part_${outer.within.length}`;
    const inCopy = (code: string, name: string): string => asStatements(substitute(code, new Map([[name, copy]])));
    return `declare ${copy} : ${only.type} := ${only.at}; begin ${inCopy(text, only.name.toLowerCase())} ${inCopy(set, 'part')} end;`;
  };
  return {
    prefix: `${outer.prefix}${tag}.`,
    key: ['models', model],
    within: [...outer.within, model],
    expression: (text) => outer.expression(substitute(text, bindings)),
    statements: (text) => outer.statements(statements(text)),
  };
}
