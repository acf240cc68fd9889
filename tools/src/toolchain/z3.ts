import { createInterface } from 'node:readline';
import { TestError } from '../errors.js';
import type { Conversation, Ending } from '../process/run-process.js';
import { simpleTool } from './probing.js';

export const z3 = simpleTool('z3', 'run "apt-get install z3"');

/** Makes Z3 read SMT-LIB from its standard input. */
export const Z3_ARGS: readonly string[] = ['-in', '-smt2'];

export type SExpression = string | SExpression[];
export type Satisfiability = 'sat' | 'unsat' | 'unknown';

const END_OF_ANSWER = 'nx-ada:end';
/** What Z3 says in place of an answer when a tactic reaches its limit while it builds the model. */
const LATE_LIMIT = /^\(error "tactic failed: (max\. resource limit exceeded|canceled)"\)$/m;
/** An error may also come in the middle of another answer. */
const REFUSAL = /\(error "[^]*|^unsupported$/m;

export function readSExpressions(text: string): SExpression[] {
  const open: SExpression[][] = [];
  let current: SExpression[] = [];
  for (const [token] of text.matchAll(/"(?:[^"]|"")*"|\|[^|]*\||[()]|[^\s()]+/g)) {
    if (token === '(') {
      const inner: SExpression[] = [];
      current.push(inner);
      open.push(current);
      current = inner;
    } else if (token === ')') current = open.pop() ?? current;
    else current.push(token);
  }
  return current;
}

export function smtInteger(value: bigint): string {
  return value < 0n ? `(- ${String(-value)})` : String(value);
}

/** An Int, a Bool as 0 or 1, or a bit vector as an unsigned number. */
export function smtValueOf(term: SExpression | undefined): bigint {
  if (term === 'true' || term === 'false') return term === 'true' ? 1n : 0n;
  if (typeof term === 'string') return BigInt(term.replace(/^#/, '0'));
  if (term?.[0] === '-') return -smtValueOf(term[1]);
  throw new TestError(`z3 gave a value that is no number: ${JSON.stringify(term)}.`);
}

/** A conversation in SMT-LIB with one Z3 process. Ask one question at a time. */
export class Solver {
  private readonly lines: AsyncIterator<string, undefined>;
  private unsent = '';

  constructor(private readonly process: Conversation & { finish: () => Promise<Ending> }) {
    this.lines = createInterface({ input: process.stdout })[Symbol.asyncIterator]();
  }

  /** Commands with no answer. They go out with the next question, which reports any error in them. */
  send(commands: string): void {
    this.unsent += `${commands}\n`;
  }

  /** Everything that Z3 answers. It carries on after a command that it refuses, so a refusal ends the test. */
  async ask(commands: string): Promise<SExpression[]> {
    this.process.stdin.write(`${this.unsent}${commands}\n(echo "${END_OF_ANSWER}")\n`);
    this.unsent = '';
    let text = '';
    for (;;) {
      const { value: line } = await this.lines.next();
      if (line === undefined) {
        await this.process.finish();
        throw new TestError('z3 ended before it answered.');
      }
      if (line.includes(END_OF_ANSWER)) break;
      text += `${line}\n`;
    }
    text = text.replace(LATE_LIMIT, 'unknown');
    const [refusal] = REFUSAL.exec(text) ?? [];
    if (refusal) throw new TestError(`z3 refused a command: ${refusal.trim()}`);
    return readSExpressions(text);
  }

  /** `steps` limits Z3's own count of work, unless it is 0. Left in force, it would make other commands fail. */
  async check(command = '(check-sat)', steps = 0): Promise<Satisfiability> {
    const answer = (await this.ask(`(set-option :rlimit ${steps})${command}(set-option :rlimit 0)`)).at(-1);
    return answer === 'sat' || answer === 'unsat' ? answer : 'unknown';
  }

  /** The values of terms in the model of the last `check`, which must have been `sat`. */
  async values(terms: readonly string[]): Promise<bigint[]> {
    if (terms.length === 0) return [];
    const [pairs = []] = await this.ask(`(get-value (${terms.join(' ')}))`);
    return (pairs as SExpression[]).map((pair) => smtValueOf(pair[1]));
  }

  /** Values of `terms` for which `condition` holds too. The condition is then forgotten. */
  async solve(condition: string, terms: readonly string[], steps = 0): Promise<bigint[] | 'unsat' | 'unknown'> {
    this.send(`(push 1)(assert ${condition})`);
    const answer = await this.check('(check-sat)', steps);
    const result = answer === 'sat' ? await this.values(terms) : answer;
    this.send('(pop 1)');
    return result;
  }

  async close(): Promise<void> {
    this.process.stdin.end();
    await this.process.finish();
  }
}
