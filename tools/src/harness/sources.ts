import { basename } from 'node:path';
import { sourceText, tokenize, type Token } from '../ada/tokens.js';
import type { InputFile } from '../files/input-file.js';
import type { TestRun } from '../steps/test-run.js';

export interface StagedSource {
  name: string;
  text: string;
  tokens: Token[];
  /** A file of configuration pragmas, which governs other files. */
  isConfiguration: boolean;
}

const known = new WeakMap<TestRun, StagedSource[]>();

/** The Ada text of the test and of the library units that it reaches. */
export function stagedSources(run: TestRun): StagedSource[] {
  const read = (path: string, { bytes }: InputFile, isConfiguration: boolean): StagedSource => {
    const text = sourceText(bytes);
    return { name: basename(path), text, tokens: tokenize(text), isConfiguration };
  };
  const sources = known.get(run) ?? [
    ...[...run.setting.client.files].flatMap(([path, file]) =>
      /^[^/]+\.ad[sb]$/.test(path) ? [read(path, file, false)] : [],
    ),
    ...[...run.tree.files].flatMap(([path, { file, isSource }]) =>
      isSource || !/\.(gpr|ali|o|a|so)$/.test(path) ? [read(path, file, !isSource)] : [],
    ),
  ];
  known.set(run, sources);
  return sources;
}

/** The position at which a source declares the library unit of this name, or -1. */
export function declarationOf({ tokens }: StagedSource, unit: string): number {
  const parts = unit.toLowerCase().split(/(\.)/);
  return tokens.findIndex(
    ({ value }, index) =>
      /^(package|procedure|function)$/.test(value) &&
      parts.every((part, offset) => tokens[index + 1 + offset]?.value === part) &&
      tokens[index + 1 + parts.length]?.value !== '.',
  );
}

/** Whether a use clause can name the unit, as far as its text shows. */
export function looksUsable(run: TestRun, unit: string): boolean {
  return !stagedSources(run).some((source) => {
    const position = declarationOf(source, unit);
    const before = source.tokens.slice(0, Math.max(0, position));
    return (
      position >= 0 && (source.tokens[position]?.value !== 'package' || before.some(({ value }) => value === 'generic'))
    );
  });
}

/** Whether a call is of a function, as far as the names in the sources and in `declarations` show. */
export function looksLikeFunction(run: TestRun, declarations: string, call: string): boolean {
  const name = /(\w+)\s*(\(|$)/.exec(call)?.[1]?.toLowerCase();
  for (const tokens of [tokenize(declarations), ...stagedSources(run).map((source) => source.tokens)]) {
    const kind = tokens.find(
      ({ value }, index) => /^(function|procedure)$/.test(value) && tokens[index + 1]?.value === name,
    );
    if (kind) return kind.value === 'function';
  }
  return false;
}
