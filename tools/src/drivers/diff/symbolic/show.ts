import { termsOf, type Behaviour } from './behaviour.js';
import { partsOf, type Term } from './terms.js';

const MAX_LINES = 60;

/** A symbolic result as lines of text. A term that is used twice is given a name. */
export function show(behaviour: Behaviour): string[] {
  const roots = termsOf(behaviour);
  const parts = partsOf(roots);
  const uses = new Map<Term, number>();
  for (const term of [...roots, ...parts.flatMap(({ args }) => args)]) uses.set(term, (uses.get(term) ?? 0) + 1);
  const texts = new Map<Term, string>();
  const of = (term: Term): string => texts.get(term) ?? '';
  const spell = (term: Term): string => {
    if (term.op === 'constant') return String(term.low);
    if (term.op === 'input') return term.name;
    if (term.op === 'wrap') return `${term.layout.signed ? 'int' : 'uint'}${term.layout.bits}(${of(term.args[0])})`;
    if (term.op === 'if') return `(if ${of(term.args[0])} then ${of(term.args[1])} else ${of(term.args[2])})`;
    return `(${of(term.args[0])} ${term.op} ${of(term.args[1])})`;
  };
  const definitions: string[] = [];
  for (const term of parts) {
    const text = spell(term);
    const isNamed = term.args.length > 0 && ((uses.get(term) ?? 0) > 1 || text.length > 100);
    if (isNamed) definitions.push(`t${definitions.length + 1} = ${text}`);
    texts.set(term, isNamed ? `t${definitions.length}` : text);
  }
  const { returns, value, stops } = behaviour;
  return [
    ...definitions.slice(0, MAX_LINES),
    ...(definitions.length > MAX_LINES ? [`... and ${definitions.length - MAX_LINES} more`] : []),
    ...(returns.high === 0n ? [] : [`returns ${of(value)}${returns.low === 1n ? '' : ` when ${of(returns)}`}`]),
    ...[...stops].map(([stop, when]) => stop + (when.low === 1n ? '' : ` when ${of(when)}`)),
  ];
}
