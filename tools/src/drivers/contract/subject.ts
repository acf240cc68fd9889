import { closest } from 'fastest-levenshtein';
import { hasAspect } from '../../ada/aspects.js';
import { lastPart, memberOf, type Entity } from '../../ada/scopes.js';
import { spelling } from '../../ada/tokens.js';
import { refuseKey } from '../../harness/code.js';
import { isHidden, type AdaType, type Types } from '../../harness/values/description.js';
import { typesOfTest } from '../../harness/values/types-of-test.js';
import { generatorKey, ValueCode } from '../../harness/values/value-code.js';
import { visiblePartOf, type Visible } from '../../harness/values/visible-part.js';
import type { TestRun } from '../../steps/test-run.js';
import { makes, pooledInputsOf, poolTypeOf, subprogramOperation, type WalkOperation } from './operation.js';
import type { ContractSettings } from './settings.js';

/** Of the run-time library, only these make values for a walk: the others reach outside the program. */
const SAFE_HOME = /^(?!(ada|gnat|system|interfaces)(\.|$))|^ada\.(containers|strings|numerics\.big_numbers)\./i;

/** The package under test, and all that a walk over it may do. */
export interface TestedPackage {
  types: Types;
  values: ValueCode;
  /** The scope of test.yaml's own text. */
  main: Entity;
  home: Entity;
  /** The subprograms under test. */
  tested: WalkOperation[];
  /** Every step that can be taken, among them those of `tested` that can be called. */
  operations: WalkOperation[];
  /** By the root of each pooled type: the steps that can give an empty variable a value. */
  starters: Map<string, WalkOperation[]>;
  /** Why a subprogram cannot be called. */
  obstacles: Map<WalkOperation, string>;
  leftOut: string[];
  /** The keys of `generators` that some type has taken. */
  usedGenerators: Set<string>;
}

export const plainName = ({ name }: { name: string }): string => name.replace(/#\d+$/, '');

function numbered(types: Types, values: ValueCode, subprograms: readonly Visible[]): WalkOperation[] {
  const named = (name: string): Visible[] =>
    subprograms.filter((each) => each.name.toLowerCase() === name.toLowerCase());
  return subprograms.map((visible) => {
    const overloads = named(visible.name);
    const position = overloads.indexOf(visible) + 1;
    const name = position > 1 ? `${visible.name}#${position}` : visible.name;
    return { ...subprogramOperation(types, values, name, visible.entity), isOverloaded: overloads.length > 1 };
  });
}

function constantsOf(types: Types, home: Entity, root: string): WalkOperation[] {
  return home.declaration.members.flatMap((member): WalkOperation[] => {
    const [, mark] =
      /^(?:aliased )?constant ([\w.]+)/i.exec(member.kind === 'object' ? spelling(member.tail) : '') ?? [];
    const result = mark === undefined || hasAspect(member, 'ghost') ? undefined : types.describe(mark, home);
    if (result?.root !== root || result.isLimited) return [];
    const { name } = memberOf(home, member);
    const parts = { parameters: [], preconditions: [], exceptions: [] };
    return [{ name, callee: name, isConstant: true, result, scope: home, ...parts, isHelper: true }];
  });
}

function defaultOf(type: AdaType, scope: Entity, isHelper: boolean): WalkOperation[] {
  const isDeclarable = !type.isIndefinite || type.discriminants.length > 0;
  if (type.shape.kind === 'unknown' || type.isAbstract || !isDeclarable) return [];
  const name = `the default ${lastPart(type.text)}`;
  return [{ name, parameters: [], result: type, scope, preconditions: [], exceptions: [], isHelper }];
}

/** Adds what makes and changes the pooled values, from the packages that declare their types. */
function withHelpers(
  { types, values, home }: Pick<TestedPackage, 'types' | 'values' | 'home'>,
  own: WalkOperation[],
): WalkOperation[] {
  const all = [...own];
  const seen = new Set<string>();
  for (const operation of all) {
    for (const type of pooledInputsOf(operation)) {
      const { root, home: around = home } = type;
      if (seen.has(type.text) || type.shape.kind === 'unknown' || !SAFE_HOME.test(around.declaration.name)) continue;
      const isOwn = own.some(({ callee = '' }) => callee.startsWith(`${around.name}.`));
      if (!seen.has(root)) {
        const others = isOwn ? [] : numbered(types, values, visiblePartOf(types.scopes, around)?.subprograms ?? []);
        const helps = (each: WalkOperation): boolean =>
          each.result?.root === root || each.parameters.some((p) => p.type.root === root && p.mode !== 'in');
        all.push(...others.filter(helps).map((each) => ({ ...each, name: each.callee ?? '', isHelper: true })));
        all.push(...constantsOf(types, around, root));
      }
      seen.add(root).add(type.text);
      // An unset variable is no value, and null alone tests nothing.
      const hasMaker = all.some(
        (each) => makes(each, root) && pooledInputsOf(each).every((input) => input.root !== root),
      );
      const isOfUse = isHidden(type)
        ? type.shape.kind !== 'access' && !(type.startsUnset && hasMaker)
        : !type.startsUnset;
      if (isOfUse) all.push(...defaultOf(type, around, !isOwn));
    }
  }
  return all;
}

/** The operations whose arguments can all be had, and the first makers of each pooled type. */
function reachable(candidates: readonly WalkOperation[]): Pick<TestedPackage, 'operations' | 'starters'> {
  const wanted = candidates.flatMap(pooledInputsOf).filter(({ shape }) => shape.kind !== 'unknown');
  const roots = new Set(wanted.map(({ root }) => root));
  const starters = new Map<string, WalkOperation[]>();
  const isReady = (operation: WalkOperation): boolean =>
    pooledInputsOf(operation).every(({ root }) => starters.has(root)) &&
    operation.parameters.every(({ type }) => type.shape.kind !== 'unknown' && !type.isAbstract) &&
    operation.scope.declaration.from === undefined;
  for (let before = -1; before < starters.size;) {
    before = starters.size;
    const ready = candidates.filter(isReady);
    for (const root of roots) {
      const makers = ready.filter((operation) => makes(operation, root));
      if (makers.length > 0 && !starters.has(root)) starters.set(root, makers);
    }
  }
  return { operations: candidates.filter(isReady), starters };
}

function obstacleTo(
  operation: WalkOperation,
  { starters, values }: Pick<TestedPackage, 'starters' | 'values'>,
): string {
  const { from } = operation.scope.declaration;
  if (from !== undefined) return `it is an instance of ${from}, whose profile was not found`;
  const lacking = operation.parameters.find(({ type, isPooled }) => isPooled && !starters.has(type.root))?.type;
  const text = lacking && (values.obstacleTo(lacking) ?? poolTypeOf(lacking).text);
  return text?.includes(' ') === false
    ? `nothing makes a value of ${text}; give it a generator`
    : `it takes ${text ?? ''}`;
}

function requireKnown(run: TestRun, key: string, names: readonly string[], all: readonly WalkOperation[]): void {
  const known = all.flatMap((operation) => [operation.name, plainName(operation), lastPart(plainName(operation))]);
  for (const name of names.filter((each) => !known.some((other) => other.toLowerCase() === each.toLowerCase())))
    refuseKey(run, [key], `the subject has no subprogram ${name} (did you mean ${closest(name, known)}?).`);
}

export async function readSubject(run: TestRun, settings: ContractSettings): Promise<TestedPackage> {
  const { generators, operations: listed, raises } = settings;
  const { types, main } = await typesOfTest(run, settings);
  const usedGenerators = new Set<string>();
  const values = new ValueCode(types, (type) => {
    const key = generatorKey(generators, type);
    if (key === undefined) return undefined;
    usedGenerators.add(key);
    return { text: generators[key] ?? '', key: ['generators', key] };
  });
  const { home, subprograms, leftOut } =
    visiblePartOf(types.scopes, types.scopes.find(settings.subject, main), true) ??
    refuseKey(
      run,
      ['subject'],
      `there is no package ${settings.subject} in the test or its libraries. Give its full name. For a generic, put it in "with", make an instance in "declare" and name that.`,
    );
  const visible = numbered(types, values, subprograms);
  if (visible.length === 0)
    refuseKey(run, ['subject'], `${settings.subject} has no subprogram that a client can call.`);
  requireKnown(run, 'operations', listed ?? [], visible);
  requireKnown(run, 'raises', Array.isArray(raises) ? [] : Object.keys(raises), visible);
  const isListed = (operation: WalkOperation): boolean =>
    listed?.some((name) =>
      [operation.name, plainName(operation), lastPart(plainName(operation))].some(
        (own) => own.toLowerCase() === name.toLowerCase(),
      ),
    ) ?? true;
  const tested = visible.filter(isListed);
  // The others still make values and change state, unless they may have been left out for what they do.
  const others = settings.allow.includes('effects') ? [] : visible.filter((operation) => !isListed(operation));
  const helpers = others.map((operation) => ({ ...operation, isHelper: true }));
  const { operations, starters } = reachable(withHelpers({ types, values, home }, [...tested, ...helpers]));
  const uncallable = tested.filter((operation) => !operations.includes(operation));
  const obstacles = new Map(uncallable.map((operation) => [operation, obstacleTo(operation, { starters, values })]));
  return {
    types,
    values,
    main,
    home,
    tested,
    operations,
    starters,
    obstacles,
    leftOut: listed ? [] : leftOut,
    usedGenerators,
  };
}
