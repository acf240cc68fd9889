import type { Declaration, Parameter } from '../../../ada/package-spec.js';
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
  isLimited?: boolean;
  /** A variable of it needs bounds or discriminants. */
  isIndefinite?: boolean;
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
    const simple = lastPart(name).toLowerCase();
    const root = scopes.isStaged(text) ? text.toLowerCase() : simple;
    return { text, root, looksDiscrete: !NOT_DISCRETE.test(simple), isIndefinite: /^(wide_)*string$/.test(simple) };
  }
  const { kind, from, words } = found.declaration;
  const parent = from === undefined ? undefined : typeOf(scopes, from, found.around ?? found, depth + 1);
  // A constraint in brackets leaves its last bracket among the words.
  const staysIndefinite = parent?.isIndefinite === true && words[0] !== ')';
  if (kind === 'subtype' && parent) return { ...parent, text, isIndefinite: staysIndefinite };
  const hidden = (['private', 'access'] as const).find((word) => words.includes(word)) ?? parent?.hidden;
  const looksDiscrete = parent?.looksDiscrete ?? /^(range|mod|\))$/.test(words[0] ?? '');
  return {
    text,
    root: found.name.toLowerCase(),
    looksDiscrete,
    hidden,
    isLimited: words.includes('limited') || parent?.isLimited,
    isIndefinite: staysIndefinite || scopes.traits.indefiniteTypes.has(found.declaration.name.toLowerCase()),
  };
}

/** `name` is the member's within the package under test. */
function callablesOf(scopes: Scopes, home: Entity, member: Entity, name: string): Callable[] {
  const opened = scopes.open(member);
  const { parameters: written, result, from } = opened.declaration;
  const base = { name, subprogram: member.name, home: home.name, parameters: [] };
  if (from !== undefined) return [{ ...base, obstacle: `an instance of ${from}, whose profile is not in the library` }];
  if (result === '' || written.some(({ type }) => type === ''))
    return [{ ...base, obstacle: 'an anonymous access type' }];
  const parameters = written.map((parameter) => {
    const type = typeOf(scopes, parameter.type, opened);
    // The bounds go in.
    return { ...parameter, type, mode: parameter.mode === 'out' && type.isIndefinite ? 'in out' : parameter.mode };
  });
  const returns = result === undefined ? undefined : typeOf(scopes, result, opened);
  const limited = [returns, ...parameters.map(({ type }) => type)].find((type) => type?.isLimited);
  if (limited) return [{ ...base, obstacle: `the limited type ${limited.text}` }];
  const whole: Callable = { ...base, parameters, returns };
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

const isSubprogram = ({ kind }: Declaration): boolean => kind === 'function' || kind === 'procedure';

/** What it inherits within its own package is compared for the parent. */
const mayInherit = (parent: Entity | string, home: Entity): boolean =>
  typeof parent !== 'string' &&
  parent.around?.name !== home.name &&
  parent.around?.declaration.members.some(isSubprogram) === true;

function gather(scopes: Scopes, home: Entity, prefix: string, offer: Offer): void {
  for (const declaration of home.declaration.members) {
    const { kind, formals, words, from } = declaration;
    const name = prefix + declaration.name;
    const member = { name: `${home.name}.${declaration.name}`, declaration, around: home };
    // Ghost code cannot be called from a program, nor an abstract subprogram at all.
    if (kind === 'subtype' || /\babstract\b|(with|,) ghost\b/.test(words.join(' '))) continue;
    if (kind === 'package' && scopes.traits.ghostPackages.has(declaration.name.toLowerCase())) continue;
    if (kind === 'type') {
      if (from !== undefined && mayInherit(scopes.find(from, home), home))
        offer.leftOut.push(`those that ${name} inherits`);
    } else if (formals || (kind === 'package' && from !== undefined)) offer.leftOut.push(name);
    else if (kind === 'package') gather(scopes, member, `${name}.`, offer);
    else offer.callables.push(...callablesOf(scopes, home, member, name));
  }
}

/** Nothing if there is no such package. */
export function offerOf(scopes: Scopes, packageName: string): Offer | undefined {
  const found = scopes.find(packageName);
  if (typeof found === 'string' || found.declaration.kind !== 'package' || found.declaration.formals) return undefined;
  const home = scopes.open(found);
  const offer: Offer = { home: home.name, callables: [], leftOut: [] };
  gather(scopes, home, '', offer);
  return offer;
}
