import type { AdaType } from '../../../harness/values/description.js';
import { stringLiteral } from '../../../ada/tokens.js';
import { TestError } from '../../../errors.js';
import type { Code } from '../../../harness/code.js';
import { around, replayChoices } from '../../../harness/inputs/input-code.js';
import { standAloneMain, type ExportedCase } from '../../../harness/stand-alone.js';
import type { TestRun } from '../../../steps/test-run.js';
import { withComparison } from '../comparison.js';
import { callBlock } from '../operations/call-code.js';
import { inputsOf, outputOf, type Callable } from '../operations/callables.js';
import { SIDES, type Domain, type SideName } from '../operations/operation.js';
import { judge } from '../oracles/judge.js';
import type { ProgramRun } from '../oracles/runner.js';
import { callsIn } from '../oracles/shrink-run.js';
import { spell } from '../programs/program.js';
import type { DiffSettings } from '../settings.js';
import type { HarnessTable } from '../sides/table.js';
import { isCall, type Call, type Generated, type Value } from '../sides/values.js';
import { runLines, shrinkRun } from './disagreements.js';

/** Writes calls as Ada expressions, with the functions that they need. */
class CaseWriter {
  readonly declarations: Code[] = [];
  usesGenerators = false;
  private readonly functions = new Map<Callable, string>();

  constructor(private readonly table: HarnessTable) {}

  statements(side: SideName, calls: readonly Call[]): Code {
    return [
      '   begin',
      calls.map((call) => {
        const { text } = outputOf(call.operation[side]);
        const start = `      Ada.Text_IO.Put_Line (${stringLiteral(`${side}: ${call.operation.name} returns `)} & `;
        const expression = this.call(side, call);
        return {
          oneOf: [
            `${start}${text}'Image (${expression}));`,
            `${start}(declare X : constant ${text} := ${expression}; begin "a value"));`,
          ],
        };
      }),
      ...(calls.length === 0 ? ['      null;'] : []),
      '   exception',
      `      when E : others => Ada.Text_IO.Put_Line ("${side}: " & Ada.Exceptions.Exception_Information (E));`,
      '   end;',
    ];
  }

  private call(side: SideName, { operation, args }: Call): string {
    const callable = operation[side];
    const actuals = inputsOf(callable).map(({ type }, index) =>
      this.value(side, args[index] as Value, type, operation.parameters[index]?.domain as Domain),
    );
    return this.functionFor(side, callable) + (actuals.length > 0 ? ` (${actuals.join(', ')})` : '');
  }

  private value(side: SideName, value: Value, type: AdaType, domain: Domain): string {
    if (typeof value !== 'bigint') return isCall(value) ? this.call(side, value) : this.generated(value, type);
    // As a literal, a value outside the type would not compile.
    return `${type.text}'Val (Position (${value}))${domain.literals ? ` -- ${spell(value, domain)}\n        ` : ''}`;
  }

  private generated({ draws, image }: Generated, type: AdaType): string {
    if (image !== undefined && this.table.isDerived(type)) return image;
    const name = `Input_${this.declarations.length + 1}`;
    const generator = this.table.generatorOf(type);
    this.usesGenerators = true;
    this.declarations.push([
      `   function ${name} return ${type.text} is`,
      `      use ${this.table.homeOf(type)};`,
      '   begin',
      `   ${replayChoices(draws.map(({ value }) => value))}`,
      generator ? around('      return ', generator, ';') : [],
      `   end ${name};`,
    ]);
    return name;
  }

  /** A function with the callable's inputs and its output, so that procedures nest too. */
  private functionFor(side: SideName, callable: Callable): string {
    const known = this.functions.get(callable);
    if (known) return known;
    const name = `${side === 'subject' ? 'Subject' : 'Reference'}_${this.functions.size + 1}`;
    const inputs = inputsOf(callable).map(({ type }, index) => [`In_${index + 1}`, type.text] as const);
    const profile = inputs.length > 0 ? ` (${inputs.map((input) => input.join(' : ')).join('; ')})` : '';
    const block = callBlock(
      callable,
      inputs.map(([input]) => input),
      (output) => `return ${output};`,
    );
    this.functions.set(callable, name);
    this.declarations.push([
      `   function ${name}${profile} return ${outputOf(callable).text} is`,
      '   begin',
      block.map((line) => `      ${line}`),
      `   end ${name};`,
    ]);
    return name;
  }
}

/** Judges one program again, and writes the calls of its shrunk disagreement, or else of its first sample. */
export async function exportProgram(settings: DiffSettings, run: TestRun, words: string[]): Promise<ExportedCase> {
  return withComparison(run, settings, async (comparison) => {
    const { programs, runner, context } = comparison;
    const program = /^\d+$/.test(words.join(' ')) ? programs[Number(words[0]) - 1] : undefined;
    if (!program)
      throw new TestError(
        `Give the number of a program, from 1 to ${programs.length}, but found "${words.join(' ')}".`,
      );
    // What the solver finds in a program depends on what it has learnt of the operations.
    const singles = programs.filter(
      (other) =>
        other !== program &&
        other.origin === 'operation' &&
        other.operations.some((own) => program.operations.includes(own)),
    );
    const { verdict, difference } = (await judge(run, settings, comparison, [...singles, program])).at(-1) ?? {};
    const [inputs = []] = await runner.inputsFor(program);
    const shown = difference
      ? await shrinkRun(runner, difference)
      : ((await runner.run([{ program, inputs }]))[0] as ProgramRun);

    const writer = new CaseWriter(runner.compiled.table);
    const statements: Code[] = [];
    for (const side of typeof settings.reference === 'string' ? SIDES : (['subject'] as const))
      statements.push(writer.statements(side, await callsIn(runner, shown, side)));
    return {
      description: [`${verdict ?? ''}:`, ...runLines(shown)].join('\n'),
      main: standAloneMain(run, settings, {
        context: ['with Ada.Exceptions;', ...(writer.usesGenerators ? ['with Arbitrary.Choices;'] : []), ...context],
        declarations: [
          [...runner.compiled.table.values.scalars].map((type) => `   use all type ${type};`),
          '   function Position (N : Long_Long_Long_Integer) return Long_Long_Long_Integer is (N);',
          writer.declarations,
        ],
        statements,
      }),
    };
  });
}
