import { realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { remember } from '../files/memo.js';
import { gitLines } from '../process/git.js';
import { positionOf, type Mutant, type Source } from './mutant.js';

type Span = [first: number, last: number];

function spansIn(diff: readonly string[]): Span[] {
  return diff.flatMap((line): Span[] => {
    const [, first, count = '1'] = /^@@ \S+ \+(\d+)(?:,(\d+))? @@/.exec(line) ?? [];
    // Where lines were only deleted, the two around the gap count.
    return first === undefined ? [] : [[Number(first), Number(first) + (count === '0' ? 1 : Number(count) - 1)]];
  });
}

/** The parts of each source that differ from the revision. git is asked in each folder, as links may lead anywhere. */
async function changedSpans(revision: string, sources: Iterable<Source>): Promise<Map<Source, Span[]>> {
  const byFolder = new Map<string, [name: string, source: Source][]>();
  for (const source of sources) {
    const real = realpathSync(source.path);
    remember(byFolder, dirname(real), () => []).push([basename(real), source]);
  }
  const spans = new Map<Source, Span[]>();
  for (const [folder, files] of byFolder) {
    const diff = (path: string, ...options: string[]): Promise<string[]> =>
      gitLines(
        folder,
        '--literal-pathspecs',
        'diff',
        ...options,
        '--merge-base',
        '--end-of-options',
        revision,
        '--',
        path,
      );
    const tracked = new Set(await gitLines(folder, 'ls-files', '-z'));
    const changed = new Set(await diff('.', '--name-only', '--no-renames', '--relative', '-z'));
    for (const [name, source] of files) {
      if (!tracked.has(name)) spans.set(source, [[1, Infinity]]);
      // An attribute could make git show other lines, or none.
      else if (changed.has(name))
        spans.set(source, spansIn(await diff(name, '-U0', '--text', '--no-textconv', '--no-ext-diff', '--no-color')));
    }
  }
  return spans;
}

export async function changedSince(revision: string, mutants: readonly Mutant[]): Promise<Mutant[]> {
  const spans = await changedSpans(
    revision,
    new Set(mutants.flatMap(({ edits }) => edits.map(({ source }) => source))),
  );
  return mutants.filter(({ edits }) =>
    edits.some(({ source, start, end }) => {
      const [from, to] = [positionOf(source, start).line, positionOf(source, end).line];
      return spans.get(source)?.some(([first, last]) => from <= last && to >= first);
    }),
  );
}
