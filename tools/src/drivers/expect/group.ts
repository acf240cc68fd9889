import { basename, join } from 'node:path';
import { factsOf, withAncestors } from '../../ada/source-facts.js';
import { sourceText, tokenize } from '../../ada/tokens.js';
import { TestError } from '../../errors.js';
import type { InputFile } from '../../files/input-file.js';
import type { ClientFiles } from '../../projects/client-files.js';
import { DEFAULT_PROJECT, mainsOf } from '../../steps/client-project.js';
import type { TestCase } from '../../suite/test-case.js';
import { locateKey } from '../../suite/test-yaml.js';
import type { PlanningContext } from '../driver.js';
import { commandLineOptions, mainName, shows, withLine, type Options } from './options.js';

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

/** Whether a value of `--group` names a test: as its project, or as the end of its path. */
export function isNamed({ name, folder }: Pick<TestCase, 'name' | 'folder'>, group: string): boolean {
  return group === name || `/${folder}`.endsWith(`/${group.replace(/\/$/, '')}`);
}

function skippedBy(name: string, { groups, tests, filter }: Options, test: TestCase): string | undefined {
  if (groups.length > 0 && !groups.some((group) => isNamed(test, group))) return `--group=${groups.join(',')}`;
  if (tests.length > 0 && !tests.includes(name.toLowerCase())) return `--test=${tests.join(',')}`;
  return filter && !filter.test(name) ? `--filter=${filter.source}` : undefined;
}

const labelOf = ({ yaml }: TestCase, file: string): string => join(yaml.label, '..', file);

/** A slip in the heading, the name or the place of a main must not make it vanish. */
export function refuseStrayBodies(test: TestCase, client: ClientFiles): void {
  const imported = new Set(adaSources(client).flatMap(([, file]) => factsOf(file).withs.flatMap(withAncestors)));
  const hasOwnProject = client.files.has(DEFAULT_PROJECT);
  for (const [path, file] of client.files) {
    if (!/\.(adb|ada)$/i.test(path)) continue;
    const refuse = (problem: string): never => {
      throw new TestError(`${labelOf(test, path)} ${problem}`);
    };
    const { couldBeMain, isSubunit, withs } = factsOf(file);
    const stem = path.slice(0, -4);
    if (isSubunit || imported.has(basename(stem).replaceAll('-', '.'))) continue;
    const usesExpect = withs.includes('expect');
    if (couldBeMain) {
      if (usesExpect && path.includes('/')) refuse('is in a subfolder, so it would not run. Move it beside test.yaml.');
      if (usesExpect && !path.endsWith('.adb')) refuse('would not run. End its name with ".adb".');
    } else if (!path.includes('/') && path.endsWith('.adb') && (usesExpect || !hasOwnProject)) {
      const spec = client.files.get(`${stem}.ads`);
      if (!spec || (usesExpect && !tokenize(sourceText(spec.bytes)).some(({ value }) => value === 'package')))
        refuse('is not a procedure without parameters, and nothing imports it. Make it one, or remove it.');
    }
  }
}

/** The mains in name order, each with its three layers of options: command line, test.yaml and first line. */
export function readGroup(line: string | undefined, { test, client, flags }: PlanningContext): Group {
  const given = commandLineOptions(flags);
  const mains = mainsOf(client).sort();
  const names = mains.map(mainName);
  const layered = (below: Options, text: string | undefined, where: () => string): Options => {
    if (text === undefined) return below;
    const above = withLine(below, text, where());
    // Unlike the command line, a file can only mean the mains beside it.
    const unknown = above.tests.slice(below.tests.length).find((name) => !names.includes(name));
    if (unknown !== undefined) throw new TestError(`${where()}: --test: the group has no main "${unknown}".`);
    return above;
  };
  const options = layered(given, line, () => `${locateKey(test.yaml, ['options'])}: options`);
  const members = mains.map((file): Member => {
    const [, firstLine] = /^--:(.*)/.exec(sourceText(client.files.get(file)?.bytes ?? Buffer.alloc(0))) ?? [];
    const own = layered(options, firstLine, () => `${labelOf(test, file)}:1`);
    const name = basename(file, '.adb');
    return { file, name, options: own, skippedBy: skippedBy(name, own, test) };
  });
  if (members.length === 0) {
    throw new TestError(`${labelOf(test, '.')} has no main procedure. Add one, such as first.adb, beside test.yaml.`);
  }
  return { options, members };
}
