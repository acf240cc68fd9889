import { proverName } from './gnatprove.js';
import { filesOfParts, fileWrittenBy, firstLine } from './probing.js';
import type { ToolSpec } from './toolbox.js';

export interface Why3Prover {
  /** As Why3 spells it, such as `Z3`. */
  name: string;
  version: string;
}

export interface Why3Facts {
  /** A why3.conf of the provers on PATH. The user's own is never read, so it cannot change a result. */
  configuration: string;
  /** By the lower-case names that a test uses. */
  provers: Record<string, Why3Prover | undefined>;
}

export const why3: ToolSpec<Why3Facts> = {
  name: 'why3',
  companions: ['z3', 'cvc5', 'cvc4', 'alt-ergo'],
  install: 'run "apt-get install why3 z3"',
  async probe({ path, ask }) {
    const configuration = (await fileWrittenBy((file) => ask(path, 'config', 'detect', '-C', file))) ?? '';
    const found = [...configuration.matchAll(/^name = "(.*)"\npath = "(.*)"\nversion = "(.*)"/gm)];
    const provers = found.map(([, name = '', , version = '']) => [proverName(name), { name, version }] as const);
    const data = firstLine(await ask(path, '--print-datadir'));
    return {
      version: [
        firstLine(await ask(path, '--version')),
        ...provers.map(([, { name, version }]) => `${name} ${version}`),
      ].join(', '),
      facts: { configuration, provers: Object.fromEntries(provers) },
      files: [...found.map(([, , program = '']) => program), ...filesOfParts(data, ['stdlib', 'drivers'])],
    };
  },
};

/** One goal, after splitting, and what a prover said of it. */
export interface GoalAnswer {
  file: string | undefined;
  line: number;
  column: number;
  goal: string;
  explanation: string | undefined;
  outcome: 'valid' | 'unproved' | 'crashed';
  steps: number;
  seconds: number;
}

interface RawAnswer {
  'prover-result': { answer: string; step: number; time: number | string };
  term: { explanations: string[]; goal_name: string; loc?: Record<string, string | number | undefined> | null };
}

/** Why3 escapes each byte of a string as if it were a character. */
const asUtf8 = (_: string, value: unknown): unknown =>
  typeof value === 'string' ? Buffer.from(value, 'latin1').toString() : value;

/** Reads `why3 prove --json`, which prints one object for each goal. Release 1.6 renamed the keys of a location. */
export function readAnswers(output: string): GoalAnswer[] {
  return output.split(/^(?=\{)/m).flatMap((text) => {
    if (!text.startsWith('{')) return [];
    const { 'prover-result': result, term } = JSON.parse(text, asUtf8) as RawAnswer;
    const file = term.loc?.['file-name'] ?? term.loc?.filename;
    return {
      file: file === undefined ? undefined : String(file),
      line: Number(term.loc?.['start-line'] ?? term.loc?.line ?? 1),
      column: Number(term.loc?.['start-char'] ?? 0) + 1,
      goal: term.goal_name,
      explanation: term.explanations[0],
      outcome: result.answer === 'Valid' ? 'valid' : /failure/i.test(result.answer) ? 'crashed' : 'unproved',
      steps: result.step,
      seconds: Number(result.time),
    };
  });
}
