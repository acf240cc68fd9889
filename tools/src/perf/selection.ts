import { closest } from 'fastest-levenshtein';
import { UsageError } from '../errors.js';
import { nameOf } from '../suite/discover.js';

/**
 * Applies words from left to right to an empty selection, in any case. A test's name or a folder of tests adds,
 * `all` adds every test, and `~` before any of these removes.
 */
export function selectNames(names: readonly string[], words: readonly string[]): Set<string> {
  const selected = new Set<string>();
  for (const word of words) {
    const wanted = nameOf(word.replace(/^~|\/+$/g, '')).toLowerCase();
    const found = names.filter((name) => wanted === 'all' || `${name.toLowerCase()}__`.startsWith(`${wanted}__`));
    if (found.length === 0) {
      const hint = names.length > 0 ? `The nearest is ${closest(wanted, [...names])}.` : 'The suite has no tests.';
      throw new UsageError(`"${word}" is no test and no group. ${hint}`);
    }
    for (const name of found) selected[word.startsWith('~') ? 'delete' : 'add'](name);
  }
  if (selected.size === 0) throw new UsageError('No test is selected. To leave some out, start with "all".');
  return selected;
}
