import { refuseKey } from '../../../harness/code.js';
import { TestError } from '../../../errors.js';
import { decodeText } from '../../../files/read.js';
import type { TestRun } from '../../../steps/test-run.js';
import { why3Command } from '../../../steps/why3.js';
import { TRUTH, type Domain, type Operation } from '../operations/operation.js';
import { spell } from '../programs/program.js';

import type { Call, CallOutcome, Value } from './values.js';
import { readModule, type ModelFunction, type WhyModule } from './whyml.js';

/** Why3 takes time that grows with the square of a sequence's length. */
const CALLS_IN_A_FUNCTION = 25;
const MARK = 'Nx_Value';

/** A WhyML module, whose program functions Why3 executes. */
export class WhyModel {
  readonly declared: WhyModule;

  constructor(
    private readonly run: TestRun,
    file: string,
    private readonly module: string,
  ) {
    const input =
      run.setting.client.files.get(file) ??
      refuseKey(run, ['reference'], `the test has no file ${file}. Link it, or name its folder in "sources".`);
    const source = decodeText(input.bytes, file);
    // A copy, because Why3 finds a file only under a name that it can read as an identifier.
    run.generate('nx_model.mlw', source);
    this.declared = readModule(source, module) ?? refuseKey(run, ['reference'], `${file} has no module ${module}.`);
  }

  functionOf({ subject }: Operation): ModelFunction {
    return (
      this.declared.functions.get(subject.name.toLowerCase()) ?? {
        name: subject.name,
        hasPrecondition: false,
        raises: [],
      }
    );
  }

  /** The outcomes of the calls, up to and with the first that breaks a contract. Checking contracts is 50 times slower. */
  async execute(calls: readonly Call[], checksContracts: boolean): Promise<CallOutcome[]> {
    const lines = [
      'module Nx_Calls',
      'use int.Int',
      'use debug.Debug',
      `use nx_model.${this.module} as M`,
      `type nx 'a = ${MARK} 'a | ${MARK}_Raised 'a`,
    ];
    const groups: string[] = [];
    for (let start = 0; start < calls.length; start += CALLS_IN_A_FUNCTION) {
      const prints = calls.slice(start, start + CALLS_IN_A_FUNCTION).map((call) => this.printing(call));
      lines.push(`let calls${start} () = ${prints.join('; ')}`);
      groups.push(`calls${start} ()`);
    }
    this.run.generate('nx_calls.mlw', [...lines, `let main () = ${groups.join('; ')}`, 'end', ''].join('\n'));
    const [program, args] = await why3Command(this.run, 'execute');
    const checking = checksContracts
      ? ['--rac', `--rac-timelimit=${Math.ceil(this.run.setting.timeoutSeconds) * 1000}`]
      : [];
    const ending = await this.run.exec(program, [...args, ...checking, 'nx_calls.mlw', '--use=Nx_Calls', 'main ()'], {
      anyStatus: true,
    });
    const output = this.run.mask(ending.output.toString()).replaceAll('./nx_model.mlw', this.module);
    const printed = [...output.matchAll(new RegExp(`^\\(?${MARK}(_Raised)?\\b\\W*?(-?\\w+)\\W*$`, 'gm'))];
    const outcomes = printed.map(([, raised, text = ''], index): CallOutcome => {
      const call = calls[index] as Call;
      const exception = raised && this.functionOf(call.operation).raises[Number(text)];
      return exception ? { stop: `raises ${exception.toLowerCase()}` } : { value: this.read(text, call) };
    });
    const stopped = calls[outcomes.length];
    return stopped ? [...outcomes, this.readStop(output, stopped)] : outcomes;
  }

  private printing({ operation, args }: Call): string {
    const { name, raises } = this.functionOf(operation);
    const actuals = operation.parameters.map(({ domain }, index) => this.literal(args[index] as bigint, domain));
    const printed = `print (${MARK} (M.${name} ${actuals.join(' ') || '()'}))`;
    const handlers = raises.map((exception, index) => `M.${exception} _ -> print (${MARK}_Raised ${index})`);
    return handlers.length > 0 ? `(try ${printed} with ${handlers.join(' | ')} end)` : printed;
  }

  private literal(value: bigint, domain: Domain): string {
    if (!domain.literals) return `(${value})`;
    const name = spell(value, domain);
    return domain.sort === TRUTH.sort
      ? name.toLowerCase()
      : `M.${this.declared.constructors.get(name.toUpperCase()) ?? name}`;
  }

  private read(text: string, { operation: { name, result } }: Call): Value {
    const position = result.literals?.indexOf(text.toUpperCase()) ?? -1;
    if (position >= 0) return BigInt(position);
    if (!result.literals && /^-?\d+$/.test(text)) return BigInt(text);
    throw new TestError(`${this.module} gives ${text} for ${name}, which is no value of the Ada result's type.`);
  }

  private readStop(output: string, { operation }: Call): CallOutcome {
    const [failure] = /^[A-Z][^\n]* failed at "[^"]*"/m.exec(output) ?? [];
    if (/^Precondition .* at "[^"]*nx_calls/.test(failure ?? '')) return { stop: 'rejected' };
    if (failure) return { stop: 'raises assertion_error', message: failure };
    if (/division.by.zero/i.test(output)) return { stop: 'raises constraint_error', message: 'division by zero' };
    const complaint = output
      .replaceAll(new RegExp(`^\\(?${MARK}.*\n`, 'gm'), '')
      .trim()
      .slice(-600);
    throw new TestError(`Why3 could not run ${this.module}, at or before a call of ${operation.name}:\n${complaint}`);
  }
}
