/** One statement of GCC's SSA form. An operand is a number, an SSA name or a place in memory, as the dump spells it. */
export type Statement =
  | { kind: 'copy'; target: string; source: string }
  | { kind: 'convert'; target: string; source: string; type: string }
  | { kind: 'compute'; target: string; operator: string; operands: string[] }
  | { kind: 'call'; target?: string; callee: string; operands: string[]; chain?: string }
  | { kind: 'unknown'; text: string };

const NAME = String.raw`[A-Za-z_][\w.]*(?:\(D\))?`;
const PLACE = String.raw`${NAME}(?:->[\w.]+)?(?:\[[\w.()-]+\](?:\{lb: -?\d+ sz: \d+\})?)?`;
const NUMBER = String.raw`-?(?:0x[\da-f]+|\d+)`;
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
export const OPERAND = String.raw`(?:${NUMBER}|&?${STRING}|&\*?[\w.]+|${PLACE})`;

const whole = (pattern: string): RegExp => new RegExp(`^${pattern}$`);
const ASSIGNMENT = whole(`(${PLACE}) = (.*);`);
const CALL = whole(
  String.raw`(?:(${PLACE}) = )?([\w.]+) \((.*)\);(?: \[static-chain: (\S+)\])?(?: \[return slot optimization\])?`,
);
const COPY = whole(OPERAND);
const CONVERSION = whole(String.raw`\(([^()]+)\) (${OPERAND})`);
const UNARY = whole(`([-~])(${OPERAND})`);
const BINARY = whole(String.raw`(${OPERAND}) (\S+) (${OPERAND})`);
const NAMED = whole(`([A-Z_]+_EXPR) <(${OPERAND})(?:, (${OPERAND}))?>`);
const ARGUMENTS = whole(`(?:${OPERAND}(?:, ${OPERAND})*)?`);

export const isSsaName = (operand: string): boolean => /^[\w.]*_\d+(\(D\))?$/.test(operand);
export const withoutUids = (text: string): string => text.replace(/(?<=\w)D\.\d+/g, '');

export function numberIn(operand: string): bigint | undefined {
  if (!/^-?\d/.test(operand)) return undefined;
  return operand.startsWith('-') ? -BigInt(operand.slice(1)) : BigInt(operand);
}

function readAssignment(target: string, text: string): Statement | undefined {
  if (COPY.test(text)) return { kind: 'copy', target, source: text };
  const [, type, source] = CONVERSION.exec(text) ?? [];
  if (type && source) return { kind: 'convert', target, source, type };
  const [, left, infix, right] = BINARY.exec(text) ?? [];
  if (left && infix && right) return { kind: 'compute', target, operator: infix, operands: [left, right] };
  const [, prefix, first, second] = UNARY.exec(text) ?? NAMED.exec(text) ?? [];
  if (!prefix || !first) return undefined;
  const operator = prefix === '-' ? 'NEGATE_EXPR' : prefix;
  return { kind: 'compute', target, operator, operands: second ? [first, second] : [first] };
}

/** A line that is not matched from end to end is `unknown`, and a path that reaches it is not judged. */
export function readStatement(text: string): Statement {
  const [, result, callee, list = '', chain] = CALL.exec(text) ?? [];
  if (callee && ARGUMENTS.test(list)) {
    const operands = list.match(new RegExp(OPERAND, 'g')) ?? [];
    return result && callee.startsWith('.')
      ? { kind: 'compute', target: result, operator: callee, operands }
      : { kind: 'call', target: result, callee: withoutUids(callee), operands, chain };
  }
  const [, target, value] = ASSIGNMENT.exec(text) ?? [];
  return (target && value && readAssignment(target, value)) || { kind: 'unknown', text };
}
