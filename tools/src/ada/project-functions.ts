import type { ProjectValue } from './project.js';

/** Gives undefined for arguments with which we cannot be sure of the tools' answer. */
type ProjectFunction = (first: ProjectValue, second: ProjectValue, third: ProjectValue) => ProjectValue | undefined;

/** What GNAT's two kinds of regular expression have and JavaScript's lack, or read in another way. */
const UNSURE_IN_SEARCH = /\[:|\[\^?\]|\(\?|\{,|\\(?![dDsSwWbB])\w/;
const UNSURE_IN_WHOLE = /\[\^?\]|\(\?|[{}$]|(?<!\[)\^|\\\w/;

const onEach = (value: ProjectValue, change: (text: string) => string): ProjectValue =>
  typeof value === 'string' ? change(value) : value.map(change);

function compile(source: string): RegExp | undefined {
  try {
    return new RegExp(source);
  } catch {
    return undefined;
  }
}

function match(value: ProjectValue, pattern: string, replacement: string): ProjectValue | undefined {
  const expression = UNSURE_IN_SEARCH.test(pattern) ? undefined : compile(pattern);
  if (!expression) return undefined;
  const matches = onEach(value, (text) => {
    const groups = expression.exec(text);
    if (!groups) return '';
    if (replacement) return replacement.replace(/\\(\d)/g, (_, group: string) => groups[Number(group)] ?? '');
    // Unless it has exactly one group, the tools answer with the pattern itself.
    return groups.length === 2 ? (groups[1] ?? '') : pattern;
  });
  return typeof matches === 'string' ? matches : matches.filter(Boolean);
}

function filterOut(list: ProjectValue, pattern: string): ProjectValue | undefined {
  const expression = UNSURE_IN_WHOLE.test(pattern) ? undefined : compile(`^(?:${pattern})$`);
  return expression && [list].flat().filter((item) => !expression.test(item));
}

/** Counts from 1, or from the end if negative. */
function itemAt(list: ProjectValue, index: number): string | undefined {
  return Number.isInteger(index) && index !== 0 ? [list].flat().at(index > 0 ? index - 1 : index) : undefined;
}

const withoutPrefix = (text: string, prefix: string): string =>
  text.startsWith(prefix) ? text.slice(prefix.length) : text;
const withoutSuffix = (text: string, suffix: string): string =>
  text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;

/** The built-in functions of project files that depend on their arguments alone. */
export const PURE_FUNCTIONS = new Map<string, ProjectFunction>([
  ['alternative', (value, other) => (value.length > 0 ? other : value)],
  ['default', (value, other) => (value.length > 0 ? value : other)],
  ['filter_out', (list, pattern) => filterOut(list, String(pattern))],
  ['item_at', (list, index) => itemAt(list, Number(index))],
  ['lower', (value) => onEach(value, (text) => text.toLowerCase())],
  ['match', (value, pattern, replacement) => match(value, String(pattern), String(replacement))],
  ['remove_prefix', (value, prefix) => onEach(value, (text) => withoutPrefix(text, String(prefix)))],
  ['remove_suffix', (value, suffix) => onEach(value, (text) => withoutSuffix(text, String(suffix)))],
  ['upper', (value) => onEach(value, (text) => text.toUpperCase())],
]);
