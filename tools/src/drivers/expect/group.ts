import { basename, join } from 'node:path';
import { factsOf } from '../../ada/source-facts.js';
import { sourceText } from '../../ada/tokens.js';
import { TestError } from '../../errors.js';
import type { InputFile } from '../../files/input-file.js';
import type { ClientFiles } from '../../library/client-files.js';
import { mainsOf } from '../../steps/client-project.js';
import type { TestCase } from '../../suite/test-case.js';
import { locateKey } from '../../suite/test-yaml.js';
import type { PlanningContext } from '../driver.js';
import { commandLineOptions, shows, withLine, type Options } from './options.js';

/** One main procedure of a group. */
export interface Member {
  file: string;
  name: string;
  options: Options;
  /** The option that leaves it out, if one does. */
  skippedBy?: string;
}

export interface Group {
  options: Options;
  members: Member[];
}

export function adaSources({ files }: ClientFiles): [path: string, file: InputFile][] {
  return [...files].filter(([path]) => /\.ad[sb]$/.test(path));
}

/** Whether the user wants to see the figures of this main's benchmarks. */
export function wantsTimings({ options }: Member): boolean {
  return options.hasReport || shows(options, 'stats');
}

function skippedBy(name: string, { groups, tests, filter }: Options, test: TestCase): string | undefined {
  const ownNames = [test.name, test.path, basename(test.folder)];
  if (groups.length > 0 && !groups.some((group) => ownNames.includes(group))) return `--group=${groups.join(',')}`;
  if (tests.length > 0 && !tests.includes(name.toLowerCase())) return `--test=${tests.join(',')}`;
  return filter && !filter.test(name) ? `--filter=${filter.source}` : undefined;
}

const labelOf = ({ yaml }: TestCase, file: string): string => join(yaml.label, '..', file);

/** A slip in the heading or the place of a main must not make it vanish. */
export function refuseStrayBodies(test: TestCase, client: ClientFiles): void {
  const sources = adaSources(client);
  const imported = new Set(sources.flatMap(([, file]) => factsOf(file).withs));
  for (const [path, file] of sources) {
    const { couldBeMain, isSubunit, withs } = factsOf(file);
    const stem = path.slice(0, -4);
    if (imported.has(basename(stem).replaceAll('-', '.'))) continue;
    if (couldBeMain && path.includes('/') && withs.includes('expect'))
      throw new TestError(`${labelOf(test, path)} is in a subfolder, so it would not run. Move it beside test.yaml.`);
    if (couldBeMain || isSubunit || path.includes('/') || client.files.has(`${stem}.ads`)) continue;
    throw new TestError(
      `${labelOf(test, path)} is not a procedure without parameters, and nothing imports it. Make it one, or remove it.`,
    );
  }
}

/** The mains in name order, each with its three layers of options: command line, test.yaml and first line. */
export function readGroup(line: string | undefined, { test, client, flags }: PlanningContext): Group {
  const given = commandLineOptions(flags);
  const options = line === undefined ? given : withLine(given, line, `${locateKey(test.yaml, ['options'])}: options`);
  const members = mainsOf(client)
    .sort()
    .map((file): Member => {
      const [, firstLine] = /^--:(.*)/.exec(sourceText(client.files.get(file)?.bytes ?? Buffer.alloc(0))) ?? [];
      const own = firstLine === undefined ? options : withLine(options, firstLine, `${labelOf(test, file)}:1`);
      const name = basename(file, '.adb');
      return { file, name, options: own, skippedBy: skippedBy(name, own, test) };
    });
  if (members.length === 0) {
    throw new TestError(`${labelOf(test, '.')} has no main procedure. Add one, such as first.adb, beside test.yaml.`);
  }
  return { options, members };
}
