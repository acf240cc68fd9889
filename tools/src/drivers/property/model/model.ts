import type { Code, UserCode } from '../../../harness/code.js';
import type { Input } from '../../../harness/inputs/input.js';
import type { KeyPath } from '../../../suite/validate.js';
import type { Contract } from '../logic/contract.js';
import type { Formula } from '../logic/formula.js';

export interface Property {
  name: string;
  predicate: UserCode;
}

/** One formula of the logic. */
export interface Rule {
  formula: Formula;
  text: string;
  key: KeyPath;
}

export interface Morphism {
  name: string;
  key: KeyPath;
  match: Formula;
  /** One, or several for a product. `action` is a position in the model's actions. */
  stages: { contract: Contract; action: number }[];
}

/** A test's model, with every embedded model written out in terms of the test's own inputs. */
export interface Model {
  inputs: Input[];
  /** The inputs whose generators follow from their types, and the code of those. */
  derived?: { inputs: Input[]; context: Code; declarations: Code };
  properties: Property[];
  rules: Rule[];
  logic: Formula;
  where: Formula;
  expect: Formula;
  morphisms: Morphism[];
  /** The statements of the morphisms. */
  actions: UserCode[];
  run?: UserCode;
  /** `file:line: key`, to begin a message with. */
  locate: (key: KeyPath) => string;
}
