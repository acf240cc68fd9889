import { holds, type Description, type Formula } from './formula.js';

/** Guards and conditions read the description that the morphism was given, never the result so far. */
export type ContractStep =
  | { kind: 'change'; when: Formula; remove: readonly number[]; add: readonly number[] }
  | { kind: 'guard'; when: Formula }
  | { kind: 'branches'; branches: readonly Contract[] };

export type Contract = readonly ContractStep[];

/** Two branches apply, and give different results. */
export class AmbiguousContract extends Error {
  constructor(readonly results: readonly Description[]) {
    super('ambiguous contract');
  }
}

/** The description that the contract promises for this input, or undefined where it does not apply. */
export function resultOf(contract: Contract, input: Description, start = input): Description | undefined {
  let result = start;
  for (const step of contract) {
    if (step.kind === 'branches') {
      const results = [...new Set(step.branches.flatMap((branch) => resultOf(branch, input, result) ?? []))];
      if (results.length > 1) throw new AmbiguousContract(results);
      if (results[0] === undefined) return undefined;
      result = results[0];
    } else if (!holds(step.when, input)) {
      if (step.kind === 'guard') return undefined;
    } else if (step.kind === 'change') {
      const marks = Buffer.from(result, 'latin1');
      for (const index of step.remove) marks.write('0', index);
      for (const index of step.add) marks.write('1', index);
      result = marks.toString('latin1');
    }
  }
  return result;
}
