import type { Token } from './tokens.js';

/** The aspects and pragmas that state a contract. */
const CONTRACT =
  /^((pre|post)(condition)?|(type_)?invariant|contract_cases|(static_|dynamic_)?predicate|default_initial_condition)$/;
const OFF = /^(ignore|disable|off)$/;

/** What one source says about whether contracts run. Names are in lower case. */
export interface AssertionFacts {
  /** A pragma turns off all contracts, or all of one kind. */
  ignoresContracts: boolean;
  /** It does so with `Ignore_Pragma`, which cannot be undone. */
  ignoresContractPragma?: boolean;
  /** The other names that its policies turn off. Assertion levels are among them. */
  ignoredNames: string[];
  /** The assertion levels that it declares, each with those that it depends on. */
  levels: [level: string, depends: string[]][];
  /** The names before the arrows of its contracts, as in `Post => (Costly => ...)`. */
  contractLevels: string[];
  /** It states a contract or an assertion. */
  hasAssertions: boolean;
  /** Whether its last policy for `pragma Assert` turns that on. */
  checksAsserts?: boolean;
}

interface Association {
  name?: string;
  words: string[];
}

/** The items of the list whose bracket is at `open`, each without what is not a word. `'Class` is left out. */
function associationsAt(tokens: readonly Token[], open: number): Association[] {
  if (tokens[open]?.text !== '(') return [];
  let current: Association = { words: [] };
  const all = [current];
  for (let index = open + 1, depth = 0; index < tokens.length && depth >= 0; index++) {
    const { kind, text, value } = tokens[index] as Token;
    if (text === '(' || text === '[') depth++;
    else if (text === ')' || text === ']') depth--;
    else if (depth === 0 && text === ',') all.push((current = { words: [] }));
    else if (depth === 0 && text === '=>') Object.assign(current, { name: current.words[0], words: [] });
    else if (kind === 'word' && tokens[index - 1]?.text !== "'") current.words.push(value);
  }
  return all;
}

/** Each name with its policy. A policy that stands alone is for every assertion. */
function policiesIn(list: readonly Association[]): [name: string, policy: string][] {
  const [first, second] = list.map(({ words }) => words[0] ?? '');
  if (list[0]?.name === undefined || list[0].name === 'name')
    return [second === undefined ? ['assertion', first ?? ''] : [first ?? '', second]];
  return list.map(({ name = '', words }) => [name, words[0] ?? '']);
}

export function assertionFacts(tokens: readonly Token[]): AssertionFacts {
  const facts: AssertionFacts = {
    ignoresContracts: false,
    ignoredNames: [],
    levels: [],
    contractLevels: [],
    hasAssertions: false,
  };
  const ignore = (name: string): void => {
    if (name === 'assertion' || CONTRACT.test(name)) facts.ignoresContracts = true;
    else facts.ignoredNames.push(name);
  };
  tokens.forEach(({ kind, value }, index) => {
    if (kind !== 'word') return;
    const isPragma = tokens[index - 1]?.value === 'pragma';
    if (CONTRACT.test(value)) {
      const arrow = index + (tokens[index + 1]?.text === "'" ? 3 : 1);
      const list =
        isPragma || tokens[arrow]?.text === '=>' ? associationsAt(tokens, isPragma ? index + 1 : arrow + 1) : [];
      facts.hasAssertions ||= isPragma || tokens[arrow]?.text === '=>';
      facts.contractLevels.push(...list.flatMap(({ name }) => name ?? []));
    }
    if (!isPragma) return;
    const list = associationsAt(tokens, index + 1);
    const [first = '', ...rest] = list.flatMap(({ words }) => words);
    facts.hasAssertions ||= /^(assert|assert_and_cut|loop_invariant)$/.test(value);
    if (value === 'ignore_pragma' && first === 'assert') facts.checksAsserts = false;
    if (value === 'assertion_level') facts.levels.push([first, rest]);
    else if (value === 'ignore_pragma' && CONTRACT.test(first))
      facts.ignoresContracts = facts.ignoresContractPragma = true;
    else if (/^(assertion|check)_policy$/.test(value))
      for (const [name, policy] of policiesIn(list)) {
        if (OFF.test(policy)) ignore(name);
        if (/^(assert|assertion|statement_assertions)$/.test(name)) facts.checksAsserts = !OFF.test(policy);
      }
  });
  return facts;
}

/** These levels and all that depend on them, which are off whenever these are. */
export function withDependents(names: readonly string[], levels: AssertionFacts['levels']): Set<string> {
  const found = new Set(names);
  for (const name of found) for (const [level, depends] of levels) if (depends.includes(name)) found.add(level);
  return found;
}
