import { readExpression } from '../../ada/expression.js';
import type { Code } from '../../harness/code.js';
import type { HarnessProgram } from '../../harness/harness.js';
import { INPUT_CONTEXT, START_CHOICES } from '../../harness/inputs/input-code.js';
import { intentCheck, intentChecks } from '../../harness/raises.js';
import type { StagedSource } from '../../harness/sources.js';
import type { AdaType } from '../../harness/values/description.js';
import { contextFor } from '../../harness/values/types-of-test.js';
import { VALUES_CONTEXT } from '../../harness/values/value-code.js';
import { wishStatements } from '../../harness/values/wishes.js';
import { association, isFresh, poolTypeOf, SLOTS, type Operand, type WalkOperation } from './operation.js';
import type { ContractSettings } from './settings.js';
import { plainName, type TestedPackage } from './subject.js';

/** How a step ended. One that fails has no mark, and ends its walk. */
export const STEP_MARKS = {
  returned: 'P',
  /** It returned, but every array that went in was empty. */
  trivial: 'T',
  intended: 'E',
  /** By the precondition, or for want of a value that meets it. */
  rejected: 'R',
  /** A variable that it needs has no value, or it would get one variable twice. */
  skipped: 'S',
  uncompiled: 'U',
  /** An exception came from making the arguments. */
  unmade: 'G',
} as const;
/** In a verbose step, the image of each argument that was made follows its draws, and begins with this. */
export const ARGUMENT_MARK = '$';
/** The last value of a walk that ends well is its work, after this. */
export const WORK_MARK = '=';
/** About half a second. A walk that has done this much work takes no further step, unless it is verbose. */
export const MAX_WORK = 20_000_000;
const SIZE_NAME = /capacity|length|size|count|width/i;
const MAX_SUGGESTIONS = 200;

const mark = (kind: keyof typeof STEP_MARKS): string => `Nx_Harness.Put ("${STEP_MARKS[kind]}");`;

/** The parameters whose values are made, in that order. A precondition mostly bounds scalars by arrays, and outputs by inputs. */
export function madeOperands({ parameters }: WalkOperation): Operand[] {
  const rank = ({ type, mode }: Operand): number => (type.shape.kind !== 'array' ? 2 : mode === 'out' ? 1 : 0);
  return parameters.filter((each) => !each.isPooled && !isFresh(each)).toSorted((a, b) => rank(a) - rank(b));
}

/** Whether a result is kept in a variable of the walk. */
export const keepsResult = ({ starters }: TestedPackage, { result }: WalkOperation): boolean =>
  result !== undefined && starters.has(result.root);

/** Whether a parameter seems to say how large the result is. Most of its values would only use up the memory. */
function givesSize({ result, isHelper }: WalkOperation, { name, type }: Operand): boolean {
  const isDiscriminant = result?.discriminants.some((each) => each.name.toLowerCase() === name.toLowerCase());
  const makesRoom = isHelper === true || result?.isIndefinite === true;
  return type.shape.kind === 'integer' && makesRoom && (isDiscriminant === true || SIZE_NAME.test(name));
}

class Writer {
  readonly intents = new Map<string, { name: string; code: Code }>();
  private readonly pools = new Map<string, AdaType>();

  constructor(
    private readonly subject: TestedPackage,
    private readonly settings: ContractSettings,
  ) {}

  get poolDeclarations(): Code {
    return [...this.pools].map(([name, type]) => [
      // An object that is allocated by itself could never change its discriminants.
      isBoxed(type)
        ? `type ${name}_Box is record V : aliased ${type.text}; end record;`
        : `subtype ${name}_Box is ${type.text};`,
      `type ${name}_Access is access ${name}_Box;`,
      `${name} : array (0 .. ${SLOTS - 1}) of ${name}_Access;`,
    ]);
  }

  step(operation: WalkOperation, name: string): Code {
    const pooled = operation.parameters.filter(({ isPooled }) => isPooled);
    const slots = [
      ...pooled.map((_, index) => `Nx_S${index}`),
      ...(keepsResult(this.subject, operation) ? ['Nx_S'] : []),
    ];
    const frame = (statements: Code): Code => [
      `procedure ${name} is`,
      slots.map((slot) => `${slot} : constant Integer := Integer (Nx_Harness.Next);`),
      'Nx_W : Nx_V.Wishes; Nx_Called, Nx_Meant : Boolean := False;',
      `begin ${START_CHOICES}`,
      statements,
      'end;',
    ];
    return { oneOf: [frame([this.statements(operation, pooled), this.handler(operation)]), frame(mark('uncompiled'))] };
  }

  private pool(type: AdaType): string {
    const first = poolTypeOf(type);
    const name = `${this.subject.values.subtype(first)}_Pool`;
    this.pools.set(name, first);
    return name;
  }

  /** An allocator, for a variable with this value or else with its default. */
  private allocator(type: AdaType, value?: string, constraint = ''): string {
    const box = `${this.pool(type)}_Box`;
    const isInBox = isBoxed(poolTypeOf(type));
    if (value !== undefined) return `new ${box}'(${isInBox ? 'V => ' : ''}${value})`;
    return isInBox ? `new ${box}` : `new ${type.text}${constraint}`;
  }

  private statements(operation: WalkOperation, pooled: Operand[]): Code {
    const { values, types } = this.subject;
    const { parameters, scope, preconditions } = operation;
    const variable = (operand: Operand): string => `Nx_P${parameters.indexOf(operand)}`;
    const slot = (operand: Operand): string => `${this.pool(operand.type)} (Nx_S${pooled.indexOf(operand)})`;
    const content = (access: string, { type }: Operand): string =>
      `${access}.${isBoxed(poolTypeOf(type)) ? 'V' : 'all'}`;
    const existing = pooled.filter((operand) => !isFresh(operand));
    const skips = [
      ...existing.map((each) => `${slot(each)} = null`),
      ...existing.flatMap((each) => (each.type.first ? `${content(slot(each), each)} not in ${each.type.text}` : [])),
      ...existing.flatMap((a, index) =>
        existing
          .slice(0, index)
          .filter((b) => a.type.root === b.type.root && (a.mode !== 'in' || b.mode !== 'in'))
          .map((b) => `${slot(a)} = ${slot(b)}`),
      ),
    ];
    const code: Code[] = skips.map((skip) => `if ${skip} then ${mark('skipped')} return; end if;`);
    let depth = 0;
    const declare = (declarations: Code): void => {
      code.push('declare', declarations, 'begin');
      depth++;
    };
    const discriminants = (type: AdaType): string => {
      const { declarations, constraint } = type.isIndefinite
        ? values.discriminants(type)
        : { declarations: [], constraint: '' };
      const images = declarations.map(
        (_, at) => `${values.shower(type.discriminants[at]?.type as AdaType)} (Nx_D${at})`,
      );
      declare(declarations);
      code.push(show(images.join(' & ", " & ') || '""'));
      return constraint;
    };

    const known = new Map(existing.map((each) => [each.name.toLowerCase(), variable(each)]));
    declare(
      existing.map((each) => `${variable(each)} : ${poolTypeOf(each.type).text} renames ${content(slot(each), each)};`),
    );
    const made = madeOperands(operation);
    for (const [index, operand] of made.entries()) {
      const { name, type, mode, isAliased } = operand;
      const later = [...made.slice(index + 1), ...parameters.filter(isFresh)].map((each) => each.name.toLowerCase());
      const wishes = preconditions.flatMap((text) =>
        wishStatements(types.scopes, { type, name, scope, known, later }, text),
      );
      // Changing a component could break a predicate.
      const amendments =
        type.conditions.length > 0
          ? []
          : values.amend(variable(operand), { type, name, scope, known, later }, preconditions);
      const isSize = givesSize(operation, operand);
      const hasWishes = isSize || wishes.length > 0;
      if (hasWishes) code.push(`Nx_W := Nx_V.${isSize ? 'A_Size' : 'Anything'};`, wishes);
      const value = values.maker(type) + (hasWishes ? ' (Nx_W)' : '');
      declare(
        `${variable(operand)} : ${isAliased ? 'aliased ' : ''}${mode === 'in' && amendments.length === 0 ? 'constant ' : ''}${type.text} := ${value};`,
      );
      code.push(amendments, show(`${values.shower(type)} (${variable(operand)})`));
      known.set(name.toLowerCase(), variable(operand));
    }
    const stores: string[] = [];
    for (const operand of parameters.filter(isFresh)) {
      const { type, isPooled, isAliased } = operand;
      const name = variable(operand);
      if (isPooled) {
        const allocator = this.allocator(type, undefined, discriminants(type));
        declare(`${name}_New : constant ${this.pool(type)}_Access := ${allocator};`);
        declare(`${name} : ${poolTypeOf(type).text} renames ${content(`${name}_New`, operand)};`);
        stores.push(`${slot(operand)} := ${name}_New;`);
      } else declare(`${name} : ${isAliased ? 'aliased ' : ''}${type.text};`);
    }
    const constraint = operation.callee === undefined && operation.result ? discriminants(operation.result) : '';
    const arrays = made.filter(({ type, mode }) => type.shape.kind === 'array' && type.isIndefinite && mode !== 'out');
    const isTrivial = arrays.map((each) => `${variable(each)}'Length = 0`).join(' and ') || 'False';
    return [
      code,
      'Nx_Called := True; Nx_Harness.Begin_Call;',
      this.call(
        operation,
        parameters.map((each) => association(each, variable(each))),
        constraint,
      ),
      'Nx_Harness.End_Call;',
      stores,
      `if ${isTrivial} then ${mark('trivial')} else ${mark('returned')} end if;`,
      'end; '.repeat(depth),
    ];
  }

  private call(operation: WalkOperation, actuals: string[], constraint: string): string {
    const { callee, result } = operation;
    const call = callee && callee + (actuals.length > 0 ? ` (${actuals.join(', ')})` : '');
    if (!result) return `${call ?? 'null'};`;
    if (keepsResult(this.subject, operation))
      return `${this.pool(result)} (Nx_S) := ${this.allocator(result, call, constraint)};`;
    if (result.text.includes(' ')) return `if ${call ?? ''} = null then null; end if;`;
    return `declare Nx_Result : constant ${result.text} := ${call ?? ''}; begin null; end;`;
  }

  private handler(operation: WalkOperation): Code {
    const { types, main, home } = this.subject;
    const { exceptions, scope, isHelper } = operation;
    const inFull = (name: string): string => {
      const inMain = types.scopes.qualify(name, main);
      return inMain.toLowerCase() === name.toLowerCase() ? types.scopes.qualify(name, home) : inMain;
    };
    const unlessContract =
      "Nx_Meant := Nx_Meant or else not Nx_Harness.Is_Of (Nx_E, Ada.Assertions.Assertion_Error'Identity);";
    return [
      'exception when Nx_E : others =>',
      'if not Nx_Called then',
      `if Nx_Harness.Is_Of (Nx_E, Arbitrary.Retry'Identity) then ${mark('rejected')} return; end if; ${mark('unmade')} raise;`,
      'end if;',
      `if Nx_Harness.Is_Refusal (Nx_E) then ${mark('rejected')} return; end if;`,
      exceptions.map((name) =>
        /^others$/i.test(name) ? unlessContract : intentCheck(types.scopes.qualify(name, scope)),
      ),
      isHelper ? unlessContract : `Nx_Meant := Nx_Meant or else ${this.intent(operation, inFull)} (Nx_E);`,
      `if not Nx_Meant then raise; end if; ${mark('intended')}`,
    ];
  }

  /** A function that stands in no choice, so that a misspelt name is an error. */
  private intent(operation: WalkOperation, inFull: (name: string) => string): string {
    const checks = intentChecks(this.settings.raises, plainName(operation), inFull);
    const key = checks.map(({ text }) => text).join();
    const name = this.intents.get(key)?.name ?? `Nx_Intends_${this.intents.size}`;
    const head = `function ${name} (Nx_E : Ada.Exceptions.Exception_Occurrence) return Boolean is`;
    this.intents.set(key, {
      name,
      code: [head, 'Nx_Meant : Boolean := False; begin', checks, 'return Nx_Meant; end;'],
    });
    return name;
  }
}

const isBoxed = ({ isIndefinite, discriminants }: AdaType): boolean => !isIndefinite && discriminants.length > 0;
const show = (image: string): string =>
  `if Arbitrary.Harness.Verbose then Nx_Harness.Put ("${ARGUMENT_MARK}" & ${image}); end if;`;

/** The whole numbers that these sources name, at which their behaviour may change. */
export function suggestionsIn(sources: readonly Pick<StagedSource, 'tokens'>[]): bigint[] {
  const numbers = sources.flatMap(({ tokens }) =>
    tokens.flatMap(({ kind, text }, index) => {
      const literal = kind === 'number' ? readExpression(text) : undefined;
      if (kind === 'character') return BigInt(text.charCodeAt(1));
      return literal?.kind === 'literal' ? literal.value * (tokens[index - 1]?.text === '-' ? -1n : 1n) : [];
    }),
  );
  const all = numbers.flatMap((value) => (value < 0n ? [value, -value] : [value]));
  return [...new Set(all)].filter((value) => value < 2n ** 100n && value > -(2n ** 100n)).slice(0, MAX_SUGGESTIONS);
}

/** A request is the longest length and a reach, then for each step the operation's number, its variables and its choices. */
export function contractProgram(
  subject: TestedPackage,
  settings: ContractSettings,
  suggestions: bigint[],
): HarnessProgram {
  const writer = new Writer(subject, settings);
  const { operations, values, types } = subject;
  const steps = operations.map((operation, index) => writer.step(operation, `Nx_Step_${index}`));
  return {
    context: [
      INPUT_CONTEXT,
      VALUES_CONTEXT,
      'with Ada.Exceptions;',
      contextFor(
        types,
        operations.flatMap(({ name, parameters }) => [name, ...parameters.map((each) => each.name)]),
      ),
    ],
    declarations: [
      values.declarations,
      writer.poolDeclarations,
      [...writer.intents.values()].map(({ code }) => code),
      `Nx_Suggested : aliased constant Arbitrary.Choices.Numbers := [${[0n, ...suggestions].join(',\n')}];`,
      steps,
    ],
    statements: [
      `Nx_V.Lengths := (${settings.lengths.low}, Nx_V.Number (Nx_Harness.Next));`,
      "Arbitrary.Choices.Suggested := Nx_Suggested'Unchecked_Access;",
      'Arbitrary.Choices.Reach := Nx_V.Number (Nx_Harness.Next);',
      `while Nx_Harness.More and (Nx_Harness.Work < ${MAX_WORK} or Arbitrary.Harness.Verbose) loop`,
      'case Nx_Harness.Next is',
      operations.map((_, index) => `when ${index} => Nx_Step_${index};`),
      'when others => raise Program_Error; end case; end loop;',
      `Nx_Harness.Put ("${WORK_MARK}" & Nx_Harness.Work'Image);`,
    ],
  };
}
