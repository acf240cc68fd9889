import { aspectsOf, hasAspect, splitTokens } from '../../ada/aspects.js';
import type { Parameter } from '../../ada/package-spec.js';
import type { Entity } from '../../ada/scopes.js';
import { TokenCursor } from '../../ada/token-cursor.js';
import { spelling, tokenize } from '../../ada/tokens.js';
import type { AdaType, Types } from '../../harness/values/description.js';
import type { ValueCode } from '../../harness/values/value-code.js';

/** A walk has this many variables of each type whose values only operations make. */
export const SLOTS = 3;

export interface Operand extends Omit<Parameter, 'type'> {
  type: AdaType;
  /** Its value is one of the walk's variables, and is not made from its description. */
  isPooled: boolean;
}

/** One kind of step of a walk. */
export interface WalkOperation {
  /** As reports name it. The second overload is `Name#2`. */
  name: string;
  /** The subprogram or the constant, as a main names it. Absent for a variable that is initialised by default. */
  callee?: string;
  isConstant?: boolean;
  isOverloaded?: boolean;
  parameters: Operand[];
  result?: AdaType;
  /** Where its contracts are written. */
  scope: Entity;
  preconditions: string[];
  /** The exceptions that its contract names. `others` stands for any but that of a failed contract. */
  exceptions: string[];
  neverReturns?: boolean;
  /** It has `Global => null`. */
  ignoresState?: boolean;
  /** It is there only to make values for the others, and is not judged. */
  isHelper?: boolean;
}

/** An access parameter points to the variable. */
export const association = ({ name, designated }: Operand, actual: string): string =>
  `${name} => ${actual}${designated ? "'Unchecked_Access" : ''}`;

/** The first subtype, which all the variables of a pool have. */
export const poolTypeOf = (type: AdaType): AdaType => type.first ?? type;

/** An `out` parameter that the step declares afresh. */
export const isFresh = ({ mode, type, isPooled }: Operand): boolean =>
  mode === 'out' && (!type.isIndefinite || (isPooled && type.discriminants.length > 0));

/** The types whose variables it needs to have values. */
export const pooledInputsOf = ({ parameters }: WalkOperation): AdaType[] =>
  parameters.filter((operand) => operand.isPooled && !isFresh(operand)).map(({ type }) => type);

/** Whether it gives a variable of this type a value that does not come from that variable. */
export const makes = ({ parameters, result }: WalkOperation, root: string): boolean =>
  result?.root === root || parameters.some((operand) => operand.type.root === root && isFresh(operand));

export const changes = (operation: WalkOperation, root: string): boolean =>
  makes(operation, root) || operation.parameters.some(({ type, mode }) => type.root === root && mode !== 'in');

function exceptionsOf(aspects: ReadonlyMap<string, string>): string[] {
  const cases = splitTokens(tokenize(aspects.get('exceptional_cases') ?? '').slice(1, -1), ',');
  const named = cases.flatMap((each) => {
    const cursor = new TokenCursor(each);
    const choices = splitTokens(cursor.until('=>'), '|').map(spelling);
    return /^=> false$/i.test(spelling(cursor.until())) ? [] : choices;
  });
  const raised = [...(aspects.get('pre') ?? '').matchAll(/\braise ([\w.]+)/gi)].map(([, name = '']) => name);
  return [...named, ...raised].filter((name) => name !== '');
}

export function subprogramOperation(types: Types, values: ValueCode, name: string, entity: Entity): WalkOperation {
  const scope = types.scopes.open(entity);
  const { declaration } = scope;
  const aspects = aspectsOf(declaration);
  const parameters = declaration.parameters.map((parameter): Operand => {
    const { designated } = parameter;
    const written = types.describe(designated?.type ?? parameter.type, scope);
    const type = written.specific ?? written;
    const access = designated && {
      isAliased: true,
      mode: designated.isConstant ? ('in' as const) : ('in out' as const),
    };
    return { ...parameter, ...access, type, isPooled: values.obstacleTo(type) !== undefined };
  });
  return {
    name,
    callee: entity.name,
    parameters,
    result: declaration.result === undefined ? undefined : types.describe(declaration.result, scope),
    scope,
    preconditions: ['pre', "pre'class"].flatMap((key) => aspects.get(key) ?? []),
    exceptions: exceptionsOf(aspects),
    neverReturns: hasAspect(declaration, 'no_return'),
    ignoresState: /^null$/i.test(aspects.get('global') ?? ''),
  };
}
