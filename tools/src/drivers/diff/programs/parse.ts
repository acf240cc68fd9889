import { closest } from 'fastest-levenshtein';
import { TRUTH, widest, type Domain, type Operation } from '../operations/operation.js';
import { call, programOf, type Expression, type Program } from './program.js';

const LEXEME = /--.*|'.'|-?\d[\d_]*|(?:[A-Za-z]\w*\.)*(?:[A-Za-z]\w*|"[^"]+")(?:\.\d+)?(?:#\d+)?|\S/g;
const MAX_TOKENS = 2000;
const KEYWORD = /^(let|in|if|then|else)$/i;

/** A mistake in the text of a program. */
export class ProgramError extends Error {}

type Locals = ReadonlyMap<string, Expression>;

const nameOf = ({ sort, literals }: Domain): string =>
  sort === TRUTH.sort ? 'Boolean' : literals ? `(${literals.slice(0, 3).join(', ')}, ...)` : sort;

export const tokensOf = (text: string): string[] =>
  (text.match(LEXEME) ?? []).filter((token) => !token.startsWith('--'));

/** Reads and types a program in one pass: an input takes the sort of the place where it stands. */
class Parser {
  private readonly tokens: string[];
  private readonly inputs = new Map<string, { name: string; sort: string }>();
  private readonly domains: Domain[];
  private position = 0;

  constructor(
    text: string,
    private readonly operations: readonly Operation[],
  ) {
    this.tokens = tokensOf(text);
    if (this.tokens.length > MAX_TOKENS) throw new ProgramError(`it is over the limit of ${MAX_TOKENS} tokens`);
    this.domains = operations.flatMap(({ parameters, result }) => [...parameters.map(({ domain }) => domain), result]);
  }

  program(): Expression {
    const body = this.expression(undefined, new Map());
    this.expect(undefined);
    return body;
  }

  private accept(word: string): boolean {
    const found = this.tokens[this.position]?.toLowerCase() === word;
    if (found) this.position++;
    return found;
  }

  private expect(word: string | undefined): void {
    const [wanted, found] = [word, this.tokens[this.position++]].map((token) => (token ? `"${token}"` : 'the end'));
    if (wanted !== found?.toLowerCase()) throw new ProgramError(`expected ${wanted ?? ''}, but found ${found ?? ''}`);
  }

  private expression(wanted: Domain | undefined, locals: Locals): Expression {
    const start = this.tokens[this.position] ?? '';
    const node = this.unchecked(wanted, locals);
    if (wanted && wanted.sort !== node.domain.sort)
      throw new ProgramError(`${start} gives ${nameOf(node.domain)}, where ${nameOf(wanted)} is needed`);
    return node;
  }

  private unchecked(wanted: Domain | undefined, locals: Locals): Expression {
    if (this.accept('(')) {
      const inner = this.expression(wanted, locals);
      this.expect(')');
      return inner;
    }
    if (this.accept('let')) {
      const name = this.atom();
      this.expect('=');
      const value = this.expression(undefined, locals);
      this.expect('in');
      const local: Expression = { kind: 'local', name, domain: value.domain };
      const body = this.expression(wanted, new Map([...locals, [name.toLowerCase(), local]]));
      return { kind: 'let', name, value, body, domain: body.domain };
    }
    if (this.accept('if')) {
      const condition = this.expression(TRUTH, locals);
      this.expect('then');
      const then = this.expression(wanted, locals);
      this.expect('else');
      const domain = wanted ?? then.domain;
      return { kind: 'if', condition, then, else: this.expression(domain, locals), domain };
    }
    return this.named(this.atom(), wanted, locals);
  }

  private atom(): string {
    const token = this.tokens[this.position++];
    if (token !== undefined && /^(-?\w|['"].)/.test(token) && !KEYWORD.test(token)) return token;
    throw new ProgramError(`expected a name or a number, but found ${token ? `"${token}"` : 'the end'}`);
  }

  private named(name: string, wanted: Domain | undefined, locals: Locals): Expression {
    const key = name.toLowerCase();
    const operation = this.operations.find((candidate) => candidate.name.toLowerCase() === key);
    const hasArguments = this.tokens[this.position] === '(';
    const local = locals.get(key);
    if (local && !hasArguments) return local;
    if (operation && (hasArguments || operation.parameters.length === 0)) return this.call(operation, locals);
    if (hasArguments) {
      const names = this.operations.map((candidate) => candidate.name);
      throw new ProgramError(
        `the two sides have no operation ${name} in common (did you mean ${closest(name, names)}?)`,
      );
    }
    if (/^-?\d/.test(name)) {
      const value = BigInt(name.replaceAll('_', ''));
      return {
        kind: 'constant',
        value,
        domain: { sort: 'integer', range: { low: value, high: value }, hasInputs: true },
      };
    }
    for (const domain of wanted ? [wanted] : [TRUTH, ...this.domains]) {
      const position = domain.literals?.indexOf(name.startsWith("'") ? name : name.toUpperCase()) ?? -1;
      if (position >= 0) return { kind: 'constant', value: BigInt(position), domain };
    }
    return this.input(name, wanted);
  }

  private call(operation: Operation, locals: Locals): Expression {
    const args = operation.parameters.map(({ domain }, index) => {
      this.expect(index === 0 ? '(' : ',');
      return this.expression(domain, locals);
    });
    if (args.length > 0) this.expect(')');
    return call(operation, args);
  }

  private input(written: string, wanted: Domain | undefined): Expression {
    const { name, sort } = this.inputs.get(written.toLowerCase()) ?? { name: written, sort: wanted?.sort ?? 'integer' };
    this.inputs.set(written.toLowerCase(), { name, sort });
    const [first, ...others] = [TRUTH, ...this.domains].filter((domain) => domain.sort === sort);
    // Beside a constant, as in `if B then 1 else X`, nothing narrows it.
    const isPlaced = wanted?.sort === sort && this.domains.includes(wanted);
    const domain = isPlaced ? wanted : first && widest([first, ...others]);
    if (!/^[A-Za-z]\w*$/.test(name) || !domain) throw new ProgramError(`nothing here gives ${name} a type`);
    if (!domain.hasInputs)
      throw new ProgramError(`the input ${name} needs a generator for ${sort}, under "generators"`);
    return { kind: 'input', name, domain };
  }
}

/** Reads the form that `print` writes. A name that is no operation, literal or `let` is an input. */
export function parseProgram(text: string, operations: readonly Operation[]): Program {
  const program = programOf(new Parser(text, operations).program(), 'written');
  if (program.operations.length === 0) throw new ProgramError('it calls no operation');
  return program;
}
