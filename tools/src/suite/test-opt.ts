import { closest } from 'fastest-levenshtein';
import { TestError } from '../errors.js';

/** What a test.opt decides. `skip` with `xfail` is upstream's SKIP command: not run, and counted as XFAIL. */
export interface Control {
  skip: boolean;
  xfail: boolean;
  message: string;
  /** The tags that an unmet REQUIRED line asked for. */
  lacking: string[];
}

interface Line {
  tags: string[];
  command: string;
  argument: string;
}

const COMMANDS = ['DEAD', 'SKIP', 'XFAIL', 'REQUIRED', 'RLIMIT', 'OUT', 'CMD', 'FILESIZE_LIMIT', 'TIMING', 'NOTE'];
const LINE = /^([\w!+,.-]+)(?:\s+([\w-]+)(?:\s+(.*))?)?$/s;

export const RUN_NORMALLY: Control = { skip: false, xfail: false, message: '', lacking: [] };

function parseLines(source: string, label: string): Line[] {
  return source.split(/\r\n|\r|\n/).flatMap((raw, index) => {
    const content = raw.replace(/--.*/s, '').trimEnd();
    if (content === '') return [];
    const fail = (problem: string): never => {
      throw new TestError(`${label}:${index + 1}: ${problem}`);
    };
    const [, tags = '', word, argument] =
      LINE.exec(content) ??
      fail(
        `expected "tags COMMAND text" from column 1, but found ${JSON.stringify(content)}. Comments start with "--".`,
      );
    const command = word?.toUpperCase() ?? 'DEAD';
    if (!COMMANDS.includes(command))
      fail(`unknown command "${word ?? ''}". Did you mean ${closest(command, COMMANDS)}?`);
    const fallback = word === undefined ? 'false' : command === 'DEAD' ? 'true' : '';
    return [{ tags: tags.toLowerCase().split(','), command, argument: argument ?? fallback }];
  });
}

/** `holds` is asked about tags in lower case. */
export function readTestOpt(source: string, label: string, holds: (tag: string) => boolean): Control {
  const isTrue = (tag: string): boolean => tag === 'all' || holds(tag);
  const unmet = (tag: string): boolean => (tag.startsWith('!') ? isTrue(tag.slice(1)) : !isTrue(tag));
  const entries = new Map<string, Line>();
  let required: Line | undefined;
  let revived = false;
  for (const line of parseLines(source, label)) {
    const applies = !line.tags.some(unmet);
    if (line.command === 'REQUIRED') {
      if (!applies) required = line;
    } else if (applies && (entries.get(line.command)?.tags.join() ?? 'all') === 'all') {
      entries.set(line.command, line);
      revived ||= line.command !== 'DEAD' || line.argument === 'false';
    }
  }
  if (required) return { skip: true, xfail: false, message: required.argument, lacking: required.tags.filter(unmet) };
  const dead = revived ? undefined : entries.get('DEAD');
  const decider = dead ?? entries.get('SKIP') ?? entries.get('XFAIL');
  if (!decider) return RUN_NORMALLY;
  return { skip: decider.command !== 'XFAIL', xfail: !dead, message: decider.argument, lacking: [] };
}
