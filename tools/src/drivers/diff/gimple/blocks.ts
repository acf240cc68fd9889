import { numberIn, OPERAND, readStatement, type Statement } from './statements.js';

export type Jump =
  | { kind: 'goto'; to: number }
  | { kind: 'if'; operator: string; operands: [string, string]; then: number; else: number }
  | { kind: 'switch'; operand: string; cases: { low: bigint; high: bigint; to: number }[]; else: number }
  | { kind: 'return'; operand?: string }
  /** After a call that never returns, or where an exception goes on its way. */
  | { kind: 'none'; reraises: boolean };

export interface Block {
  id: number;
  /** For each target, its operand by the block that control comes from. */
  phis: { target: string; from: Map<number, string> }[];
  statements: Statement[];
  jump: Jump;
}

const IGNORED = /^(\/\/|# DEBUG |GIMPLE_NOP$|(<[\w.]+>|[\w.]+):$|\S+ =\{v\} \{CLOBBER(\(\w+\))?\};$|$)/;
const GOTO = String.raw`goto <bb (\d+)>;(?: \[[^\]]*\])?`;
const BRANCH = new RegExp(String.raw`^if \((${OPERAND}) (\S+) (${OPERAND})\)\n${GOTO}\nelse\n${GOTO}$`);
const NEVER_RETURNS = /^(__gnat_rcheck_|__gnat_raise_exception$|system__assertions__raise_assert_failure$)/;

export function successors({ jump }: Block): number[] {
  if (jump.kind === 'goto') return [jump.to];
  if (jump.kind === 'if') return [jump.then, jump.else];
  return jump.kind === 'switch' ? [...jump.cases.map(({ to }) => to), jump.else] : [];
}

function readSwitch(line: string, labels: Map<string, number>): Jump | undefined {
  const [, operand, list = ''] = /^switch \((\S+)\) <(.*)>$/.exec(line) ?? [];
  const arms = list.split(', ').map((arm) => {
    const [, first = '', last = first, label = ''] = /^(?:default|case (\S+)(?: \.\.\. (\S+))?): (\S+)/.exec(arm) ?? [];
    return { low: numberIn(first), high: numberIn(last), to: labels.get(label) };
  });
  const cases = arms.flatMap(({ low, high, to }) =>
    low !== undefined && high !== undefined && to ? [{ low, high, to }] : [],
  );
  const otherwise = list.startsWith('default') && cases.length === arms.length - 1 ? arms[0]?.to : undefined;
  return operand && otherwise ? { kind: 'switch', operand, cases, else: otherwise } : undefined;
}

/** Takes the jump off the end of `lines`, if one is written there. */
function takeJump(lines: string[], labels: Map<string, number>): Jump | undefined {
  const [, a, operator, b, then, otherwise] = BRANCH.exec(lines.slice(-4).join('\n')) ?? [];
  if (a && operator && b) {
    lines.length -= 4;
    return { kind: 'if', operator, operands: [a, b], then: Number(then), else: Number(otherwise) };
  }
  const last = lines.at(-1) ?? '';
  const to = new RegExp(`^${GOTO}$`).exec(last)?.[1];
  const returned = new RegExp(`^return(?: (${OPERAND}|<retval>))?;$`).exec(last);
  let jump = readSwitch(last, labels);
  if (to) jump = { kind: 'goto', to: Number(to) };
  if (returned) jump = { kind: 'return', operand: returned[1] };
  if (/^resx \d+$/.test(last)) jump = { kind: 'none', reraises: true };
  if (jump) lines.pop();
  return jump;
}

function readPhi(line: string): Block['phis'][number] | undefined {
  const [, target, list] = /^# (\S+) = PHI <(.*)>$/.exec(line) ?? [];
  if (!target || !list) return undefined;
  const arms = list.split(', ').map((arm) => /^(.*)\((\d+)\)$/.exec(arm) ?? []);
  return { target, from: new Map(arms.map(([, operand = '', block]) => [Number(block), operand])) };
}

/** The basic blocks of a function's body, the entry first. */
export function readBlocks(body: string): Block[] {
  const texts = [...body.matchAll(/^ {2}<bb (\d+)>.*:\n((?:(?! {2}<bb |\}).*\n)*)/gm)].map(([, id, text = '']) => ({
    id: Number(id),
    lines: text.split('\n').map((line) => line.trim()),
  }));
  const labels = new Map(
    texts.flatMap(({ id, lines }) =>
      lines.filter((line) => /^\S+:$/.test(line)).map((line) => [line.slice(0, -1), id]),
    ),
  );
  return texts.map(({ id, lines: all }, index) => {
    const phis = all.flatMap((line) => readPhi(line) ?? []);
    const lines = all.filter((line) => !IGNORED.test(line) && !readPhi(line));
    const written = takeJump(lines, labels);
    const statements = lines.map(readStatement);
    const [last, next] = [statements.at(-1), texts[index + 1]];
    const ends = !next || (last?.kind === 'call' && NEVER_RETURNS.test(last.callee));
    const jump: Jump = written ?? (ends ? { kind: 'none', reraises: false } : { kind: 'goto', to: next.id });
    return { id, phis, statements, jump };
  });
}
