import type { Parameter } from '../../../ada/package-spec.js';
import { lastPart, type Entity, type Scopes } from './scopes.js';

export interface AdaType {
  /** Its name in a main procedure. */
  text: string;
  /** The same for all subtypes of a type, in lower case. */
  root: string;
  /** Only a guess, which the compiler corrects. */
  looksDiscrete: boolean;
  /** What its values are made of is no business of a client. */
  hidden?: 'private' | 'access';
}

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
  /** Why it cannot be called. */
  obstacle?: string;
}

export const BOOLEAN: AdaType = { text: 'Boolean', root: 'boolean', looksDiscrete: true };
const NOT_DISCRETE = /string$|float|^duration$|^big_|^time|^address$|_array$/;

export const inputsOf = ({ parameters }: Callable): Callable['parameters'] =>
  parameters.filter(({ mode }) => mode !== 'out');

/** A procedure with no output gives True. */
export const outputOf = ({ parameters, returns, output }: Callable): AdaType =>
  parameters[output ?? -1]?.type ?? returns ?? BOOLEAN;

function typeOf(scopes: Scopes, mark: string, scope: Entity, depth = 0): AdaType {
  const [name = '', attribute] = mark.split("'");
  const found = scopes.find(name, scope);
  const text = (typeof found === 'string' ? found : found.name) + (attribute ? `'${attribute}` : '');
  if (typeof found === 'string' || depth > 20) {
    const root = lastPart(name).toLowerCase();
    return { text, root, looksDiscrete: !NOT_DISCRETE.test(root) };
  }
  const { kind, from, words } = found.declaration;
  const parent = from === undefined ? undefined : typeOf(scopes, from, found.around ?? found, depth + 1);
  if (kind === 'subtype' && parent) return { ...parent, text };
  const hidden = (['private', 'access'] as const).find((word) => words.includes(word)) ?? parent?.hidden;
  const looksDiscrete = parent?.looksDiscrete ?? /^(range|mod|\))$/.test(words[0] ?? '');
  return { text, root: found.name.toLowerCase(), looksDiscrete, hidden };
}

function callablesOf(scopes: Scopes, home: Entity, member: Entity): Callable[] {
  const { name, words, formals } = member.declaration;
  // Ghost code cannot be called from a program, nor an abstract or generic subprogram at all.
  if (formals || words.includes('abstract') || words.includes('ghost')) return [];
  const opened = scopes.open(member);
  const { parameters, result, from } = opened.declaration;
  const base = { name, subprogram: member.name, home: home.name, parameters: [] };
  if (from !== undefined) return [{ ...base, obstacle: `an instance of ${from}, whose profile is not in the library` }];
  if (result === '' || parameters.some(({ type }) => type === ''))
    return [{ ...base, obstacle: 'an anonymous access type' }];
  const whole: Callable = {
    ...base,
    parameters: parameters.map((parameter) => ({ ...parameter, type: typeOf(scopes, parameter.type, opened) })),
    returns: result === undefined ? undefined : typeOf(scopes, result, opened),
  };
  const outputs = parameters.flatMap(({ mode }, output) => (mode === 'in' ? [] : [output]));
  const isOnly = outputs.length === 1 && result === undefined;
  return [
    ...(result !== undefined || outputs.length === 0 ? [whole] : []),
    ...outputs.map((output) => ({ ...whole, output, name: isOnly ? name : `${name}.${output + 1}` })),
  ];
}

/** What the visible part of a package offers, or nothing if there is no such package. */
export function callablesIn(scopes: Scopes, packageName: string): Callable[] | undefined {
  const found = scopes.find(packageName);
  if (typeof found === 'string' || found.declaration.kind !== 'package' || found.declaration.formals) return undefined;
  const home = scopes.open(found);
  return home.declaration.members
    .filter(({ kind }) => kind === 'function' || kind === 'procedure')
    .flatMap((declaration) =>
      callablesOf(scopes, home, { name: `${home.name}.${declaration.name}`, declaration, around: home }),
    );
}
