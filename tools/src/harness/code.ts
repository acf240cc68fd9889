import { TestError } from '../errors.js';
import type { TestRun } from '../steps/test-run.js';
import { locateKey, type TestYaml } from '../suite/test-yaml.js';
import type { KeyPath } from '../suite/validate.js';

/** Ada text that comes from test.yaml, so that an error in it is reported there. */
export interface UserCode {
  text: string;
  key: KeyPath;
  /** What the user typed, where `text` is more than that. It finds the line within a long value. */
  written?: string;
}

/** Forms of which only the compiler knows the right one. The first that compiles is kept, so put the likeliest first. */
export interface Choice {
  oneOf: Code[];
}

/** Lines of Ada. */
export type Code = string | UserCode | Choice | Code[];

export interface Line {
  text: string;
  from?: { key: KeyPath; written: string };
  /** The innermost choice that it is part of. */
  choice?: Choice;
}

/** `picks` says which form of a choice to take, where it is not the first. */
export function linesOf(code: Code, picks: ReadonlyMap<Choice, number> = new Map(), choice?: Choice): Line[] {
  if (typeof code === 'string') return code.split('\n').map((text) => ({ text, choice }));
  if (Array.isArray(code)) return code.flatMap((part) => linesOf(part, picks, choice));
  if ('oneOf' in code) return linesOf(code.oneOf[picks.get(code) ?? 0] ?? [], picks, code);
  return code.text
    .trimEnd()
    .split('\n')
    .map((text) => ({ text, choice, from: { key: code.key, written: code.written ?? text } }));
}

export function codeText(lines: readonly Line[]): string {
  return lines.map(({ text }) => `${text}\n`).join('');
}

/** `file:line` of the first line under `key` that holds `written`, or else of the key. */
export function locateText(yaml: TestYaml, key: KeyPath, written: string): string {
  const place = locateKey(yaml, key);
  const first = Number(place.slice(yaml.label.length + 1));
  const [sought = ''] = written.trim().split('\n');
  const lines = yaml.source.split(/\r\n?|\n/).slice(first - 1);
  const indent = (line = ''): number => line.search(/\S/);
  const end = lines.findIndex((line, index) => index > 0 && indent(line) >= 0 && indent(line) <= indent(lines[0]));
  const offset = lines.slice(0, end < 0 ? undefined : end).findIndex((line) => line.includes(sought));
  return offset < 0 ? place : `${yaml.label}:${first + offset}`;
}

export function refuseKey(run: TestRun, key: KeyPath, problem: string): never {
  throw new TestError(`${locateKey(run.setting.test.yaml, key)}: ${key.join('.')}: ${problem}`);
}
