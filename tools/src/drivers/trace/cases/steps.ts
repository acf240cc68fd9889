import { tokenize } from '../../../ada/tokens.js';
import { remember } from '../../../files/memo.js';
import { lookUp, type TraceScope } from '../language/evaluate.js';
import { limit } from '../language/limits.js';
import type { TraceCall } from '../language/syntax.js';
import { adaText } from '../language/values.js';

/** A call as the harness has it compiled. Whole numbers are sent at run time, so one form serves all their values. */
export interface Form {
  id: number;
  /** Ada text, with one number to go between each two pieces. */
  pieces: string[];
  trace: string;
  written: string;
}

export interface CallStep {
  kind: 'call';
  /** Equal for steps that do the same. */
  key: string;
  /** The operation. */
  name: string;
  form: Form;
  numbers: bigint[];
  /** The form's id and the numbers, for the harness. */
  request: string;
}

/** Bindings and skips run nothing, but count in stems and shapes. */
export type Step = CallStep | { kind: 'binding' | 'skip'; key: string; name: string };

export const SKIP: Step = { kind: 'skip', key: 'skip', name: '' };

export function bindingStep({ name, value }: TraceScope): Step {
  return { kind: 'binding', key: `${name} = ${adaText(value)}`, name: `let ${name}` };
}

export function callsOf(steps: readonly Step[]): CallStep[] {
  return steps.filter((step) => step.kind === 'call');
}

/** The form with a text in each gap. */
export function fill({ pieces }: Form, gap: (index: number) => string): string {
  return pieces.reduce((text, piece, index) => {
    const value = gap(index - 1);
    const standsAlone = /[(,>] ?$/.test(text) && /^ ?[,)]/.test(piece);
    return text + (value.startsWith('-') && !standsAlone ? `(${value})` : value) + piece;
  });
}

export function callText({ form, numbers }: CallStep): string {
  return fill(form, (index) => String(numbers[index]));
}

export function caseText(steps: readonly Step[]): string {
  return steps
    .flatMap((step) => (step.kind === 'binding' ? [] : [step.kind === 'call' ? callText(step) : 'skip']))
    .join('; ');
}

interface Word {
  /** With the space before it. */
  text: string;
  /** The same however the call is spelt. */
  normal: string;
  /** Set where a let could bind it. */
  variable?: string;
}

function readCall({ text }: TraceCall): Word[] {
  const tokens = tokenize(text);
  if (tokens.at(-2)?.text === '(' && tokens.at(-1)?.text === ')') tokens.length -= 2;
  return tokens.map((token, index) => {
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    const space = before && before.offset + before.text.length < token.offset ? ' ' : '';
    if (token.kind !== 'word') return { text: space + token.text, normal: token.text };
    const isFormal = /^[(,]$/.test(before?.text ?? '') && after?.text === '=>';
    const isVariable = before && !/^[.']$/.test(before.text) && !isFormal;
    return { text: space + token.text, normal: token.value, variable: isVariable ? token.value : undefined };
  });
}

/** The forms of all the calls of a test. */
export class Forms {
  private readonly byKey = new Map<string, Form>();
  private readonly words = new Map<TraceCall, Word[]>();

  get all(): Form[] {
    return [...this.byKey.values()];
  }

  step(trace: string, call: TraceCall, scope: TraceScope | undefined): CallStep {
    const words = remember(this.words, call, () => readCall(call));
    const numbers: bigint[] = [];
    const pieces: string[] = [];
    let [piece, formKey, key] = ['', '', ''];
    for (const { text, normal, variable } of words) {
      const value = variable === undefined ? undefined : lookUp(scope, variable);
      const given = value === undefined ? undefined : adaText(value);
      const space = text.startsWith(' ') ? ' ' : '';
      key += ` ${given ?? normal}`;
      if (typeof value === 'bigint' && BigInt.asIntN(128, value) === value) {
        numbers.push(value);
        pieces.push(piece + space);
        piece = '';
        formKey += ' #';
      } else {
        piece += given === undefined ? text : space + (given.startsWith('-') ? `(${given})` : given);
        formKey += ` ${given ?? normal}`;
      }
    }
    const form = remember(this.byKey, formKey, () => this.add([...pieces, piece], trace, call.text));
    const name = key.split(' (', 1)[0] ?? '';
    return { kind: 'call', key, name, form, numbers, request: [form.id, ...numbers].join(' ') };
  }

  private add(pieces: string[], trace: string, written: string): Form {
    const remedy = 'Each value that is not a whole number makes one: bind whole numbers, and convert them in the call';
    limit('forms', this.byKey.size + 1, remedy, written);
    return { id: this.byKey.size + 1, pieces, trace, written };
  }
}
