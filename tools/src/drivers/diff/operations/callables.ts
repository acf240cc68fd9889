import { aspectsOf } from '../../../ada/aspects.js';
import type { Parameter } from '../../../ada/package-spec.js';
import type { Entity } from '../../../ada/scopes.js';
import { standardType, type AdaType, type Types } from '../../../harness/values/description.js';
import { visiblePartOf, type Visible } from '../../../harness/values/visible-part.js';

/** A subprogram with one of its outputs. A procedure with two `out` parameters gives two of these. */
export interface Callable {
  /** As programs name it, before overloads are numbered. */
  name: string;
  /** As a main procedure names it. */
  subprogram: string;
  /** The package that declares it. */
  home: string;
  parameters: (Omit<Parameter, 'type'> & { type: AdaType })[];
  returns?: AdaType;
  /** The position of the parameter that is the output. Without one, the output is the result. */
  output?: number;
  /** As written in `scope`. */
  precondition?: { text: string; scope: Entity };
  /** Why it cannot be called. */
  obstacle?: string;
}

const TRUTH_TYPE = standardType('Boolean');

export const inputsOf = ({ parameters }: Callable): Callable['parameters'] =>
  parameters.filter(({ mode }) => mode !== 'out');

/** A procedure with no output gives True. */
export const outputOf = ({ parameters, returns, output }: Callable): AdaType =>
  parameters[output ?? -1]?.type ?? returns ?? TRUTH_TYPE;

function callablesOf(types: Types, { name, entity }: Visible): Callable[] {
  const opened = types.scopes.open(entity);
  const { parameters: written, result, from } = opened.declaration;
  const base = { name, subprogram: entity.name, home: entity.around?.name ?? '', parameters: [] };
  if (from !== undefined) return [{ ...base, obstacle: `an instance of ${from}, whose profile is not in the library` }];
  if (result === '' || written.some(({ type }) => type === ''))
    return [{ ...base, obstacle: 'an anonymous access type' }];
  const parameters = written.map((parameter) => {
    const type = types.describe(parameter.type, opened);
    // The bounds go in.
    return { ...parameter, type, mode: parameter.mode === 'out' && type.isIndefinite ? 'in out' : parameter.mode };
  });
  const returns = result === undefined ? undefined : types.describe(result, opened);
  const limited = [returns, ...parameters.map(({ type }) => type)].find((type) => type?.isLimited);
  if (limited) return [{ ...base, obstacle: `the limited type ${limited.text}` }];
  const text = aspectsOf(opened.declaration).get('pre');
  const whole: Callable = { ...base, parameters, returns, precondition: text ? { text, scope: opened } : undefined };
  const outputs = parameters.flatMap(({ mode }, output) => (mode === 'in' ? [] : [output]));
  const isOnly = outputs.length === 1 && result === undefined;
  return [
    ...(result !== undefined || outputs.length === 0 ? [whole] : []),
    ...outputs.map((output) => ({ ...whole, output, name: isOnly ? name : `${name}.${output + 1}` })),
  ];
}

/** The visible part of a package, and of the packages declared in it. */
export interface Offer {
  home: string;
  callables: Callable[];
  /** What has subprograms that are not among those. */
  leftOut: string[];
}

/** Nothing if `found` is not a package. */
export function offerOf(types: Types, found: Entity | string): Offer | undefined {
  const part = visiblePartOf(types.scopes, found);
  return (
    part && { ...part, home: part.home.name, callables: part.subprograms.flatMap((each) => callablesOf(types, each)) }
  );
}
