import { isHidden, type AdaType } from '../../../harness/values/description.js';
import { remember } from '../../../files/memo.js';
import { hull, type Range } from '../symbolic/range.js';
import { inputsOf, outputOf, type Callable } from './callables.js';
import { lastPart } from '../../../ada/scopes.js';

/** The values of a parameter or result. They can be passed wherever the sort is the same. */
export interface Domain {
  /** `integer` for every integer type, the literals of an enumeration, or else the type's simple name. */
  sort: string;
  /** Of a discrete type, as positions. */
  range?: Range;
  literals?: readonly string[];
  /** A program can have inputs of it: it is discrete or has a generator. */
  hasInputs: boolean;
}

export type SideName = 'subject' | 'reference';
export const SIDES = ['subject', 'reference'] as const;

/** What both sides offer under one name. */
export interface Operation {
  name: string;
  /** Each domain holds the values that either side takes. */
  parameters: { name: string; domain: Domain }[];
  result: Domain;
  /** How two results are compared, if they are not discrete. Of a hidden type only further calls can tell. */
  comparedBy: 'equality' | 'image' | 'calls';
  subject: Callable;
  /** For a model, the subject's: it lends the model its types. */
  reference: Callable;
}

export const TRUTH: Domain = {
  sort: 'FALSE,TRUE',
  range: { low: 0n, high: 1n },
  literals: ['FALSE', 'TRUE'],
  hasInputs: true,
};

export const sortOf = ({ root }: AdaType): string => lastPart(root);
export const subprogramName = ({ name }: { name: string }): string =>
  name.replace(/(\.\d+)?(#\d+)?$/, '').toLowerCase();

export const isComparable = ({ result, comparedBy }: Operation): boolean =>
  result.range !== undefined || comparedBy !== 'calls';
export const hasOutput = ({ subject }: Operation): boolean =>
  subject.returns !== undefined || subject.output !== undefined;

/** The first type of an operation that is not discrete. */
export function compositeIn({ parameters, result }: Operation): string | undefined {
  return [...parameters.map(({ domain }) => domain), result].find(({ range }) => !range)?.sort;
}

export function widest([first, ...others]: readonly [Domain, ...Domain[]]): Domain {
  return { ...first, range: first.range && hull([first, ...others].flatMap(({ range }) => range ?? [])) };
}

function comparisonOf(a: AdaType, b: AdaType): Operation['comparedBy'] {
  if (a.root === b.root && a.shape.kind !== 'access') return 'equality';
  return isHidden(a) || isHidden(b) ? 'calls' : 'image';
}

export interface Pairing {
  operations: Operation[];
  /** Subprograms of both sides that cannot be compared. */
  obstacles: { name: string; reason: string }[];
}

/** Matches the two sides' subprograms by name and by the sorts of their profiles. Overloads match in order. */
export function pair(subjects: Callable[], references: Callable[], domainOf: (type: AdaType) => Domain): Pairing {
  const keyOf = (callable: Callable): string =>
    [
      callable.name.toLowerCase(),
      ...[...inputsOf(callable).map(({ type }) => type), outputOf(callable)].map((type) => domainOf(type).sort),
    ].join('\n');
  const pairing: Pairing = { operations: [], obstacles: [] };
  const unmatched = new Set(references);
  const byKey = new Map<string, Callable[]>();
  for (const reference of references.filter(({ obstacle }) => !obstacle))
    remember(byKey, keyOf(reference), () => []).push(reference);
  const overloads = new Map<string, Callable[]>();
  for (const subject of subjects) {
    const count = remember(overloads, subject.name.toLowerCase(), () => []).push(subject);
    const name = count === 1 ? subject.name : `${subject.name}#${count}`;
    const fits = subject.obstacle ? [] : (byKey.get(keyOf(subject)) ?? []).filter((other) => unmatched.has(other));
    const typesOf = (callable: Callable): string => callable.parameters.map(({ type }) => sortOf(type)).join();
    const reference = fits.find((other) => typesOf(other) === typesOf(subject)) ?? fits[0];
    if (!reference) {
      pairing.obstacles.push({ name, reason: subject.obstacle ?? 'the reference has none with this profile' });
      continue;
    }
    unmatched.delete(reference);
    const both = (a: AdaType, b: AdaType = a): Domain => widest([domainOf(a), domainOf(b)]);
    pairing.operations.push({
      name,
      parameters: inputsOf(subject).map((own, index) => ({
        name: own.name,
        domain: both(own.type, inputsOf(reference)[index]?.type),
      })),
      result: both(outputOf(subject), outputOf(reference)),
      comparedBy: comparisonOf(outputOf(subject), outputOf(reference)),
      subject,
      reference,
    });
  }
  const reported = new Set(pairing.obstacles.map(subprogramName));
  for (const { name } of [...unmatched].filter((callable) => !reported.has(subprogramName(callable))))
    pairing.obstacles.push({ name, reason: 'the subject has none with this profile' });
  return pairing;
}
