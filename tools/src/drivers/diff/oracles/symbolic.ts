import { remember } from '../../../files/memo.js';
import type { Subprogram } from '../gimple/subprograms.js';
import type { Callable } from '../operations/callables.js';
import { SIDES, type Operation, type SideName } from '../operations/operation.js';
import type { Program } from '../programs/program.js';
import type { Behaviour } from '../symbolic/behaviour.js';
import { evaluateProgram } from '../symbolic/evaluate-program.js';
import { evaluate } from '../symbolic/evaluate.js';
import { layoutOf, type Range } from '../symbolic/range.js';
import { Terms, type Term } from '../symbolic/terms.js';

const MAX_BLOCKS = 50_000;

/** A program evaluated on both sides, for all inputs. */
export interface Evaluated extends Record<SideName, Behaviour> {
  terms: Terms;
  /** In the program's order. */
  inputs: Term[];
}

export class Symbolic {
  constructor(
    private readonly callers: ReadonlyMap<Callable, Subprogram>,
    private readonly fuel: number,
  ) {}

  /** The program must have only discrete types. For an operation in `proved`, the reference stands for both sides. */
  evaluate(program: Program, proved: ReadonlySet<Operation> = new Set(), blocks = MAX_BLOCKS): Evaluated {
    const terms = new Terms();
    const inputs = new Map(program.inputs.map(({ name, domain }) => [name, terms.input(name, domain.range as Range)]));
    const known = new Map<string, Behaviour>();
    const [subject, reference] = SIDES.map((own) =>
      evaluateProgram(terms, program.body, inputs, (operation, args) => {
        const side = proved.has(operation) ? 'reference' : own;
        return remember(known, `${side} ${operation.name} ${args.map(({ id }) => id).join()}`, () =>
          this.call(terms, operation, side, args, blocks),
        );
      }),
    ) as [Behaviour, Behaviour];
    return { terms, inputs: [...inputs.values()], subject, reference };
  }

  /** Both sides reject what is outside the operation's domains. Saying so first narrows every range in the call. */
  private call(terms: Terms, operation: Operation, side: SideName, args: Term[], blocks: number): Behaviour {
    const ranges = operation.parameters.map(({ domain }) => domain.range as Range);
    const outside = terms.or(...args.map((argument, index) => terms.outside(argument, ranges[index] as Range)));
    const narrowed = args.map((argument, index) => terms.wrap(argument, layoutOf(ranges[index] as Range)));
    return evaluate(
      terms,
      this.callers.get(operation[side]) as Subprogram,
      narrowed,
      { fuel: this.fuel, blocks },
      outside,
    );
  }
}
