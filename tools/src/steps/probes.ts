import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Project } from '../ada/project.js';
import { stringLiteral } from '../ada/tokens.js';
import { TestError } from '../errors.js';
import { digestOfJson } from '../files/digest.js';
import { packageRoot } from '../files/paths.js';
import { namesIn } from '../files/read.js';
import { writeFile } from '../files/write.js';
import { gnat } from '../toolchain/gnat.js';
import { configurationArgs } from './build-project.js';
import type { TestRun } from './test-run.js';

/** Ada code of ours that is linked into a user's program to watch it. No source or project of the user changes. */
export interface LinkedProbe {
  /** What it watches, for an error. */
  subject: string;
  /** The files of its units in libs/, without their suffixes. */
  units: string[];
  /** Those of the generic units that it instantiates, which give no object. */
  generics?: string[];
  /** For ld itself. */
  linkerArgs?: string[];
  /** The text that takes the place of each `$Name` in its sources. */
  symbols?: Record<string, string>;
  /** The sources of the user's that it is compiled against, by name. */
  reads?: Map<string, Buffer>;
}

/** Outside the working directory, where no project and no program comes across it. */
export const probeFolder = (run: TestRun): string => join(run.setting.stage.roots[1], 'nx_probes');

function sourcesOf({
  units,
  generics = [],
  symbols = {},
  reads = new Map<string, Buffer>(),
}: LinkedProbe): [name: string, text: string][] {
  const own = [...units, ...generics].flatMap((unit) =>
    ['ads', 'adb'].map((suffix): [string, string] => [
      `${basename(unit)}.${suffix}`,
      readFileSync(join(packageRoot, 'libs', `${unit}.${suffix}`), 'latin1').replaceAll(
        /\$(\w+)/g,
        (text, name: string) => symbols[name] ?? text,
      ),
    ]),
  );
  return [...own, ...[...reads].map(([name, bytes]): [string, string] => [name, bytes.toString('latin1')])];
}

async function compile(run: TestRun, root: Project, probe: LinkedProbe, folder: string): Promise<[string, Buffer][]> {
  const { path } = await run.setting.tools.require(gnat);
  const switches = ['-gnat2012', '-gnatp', '-gnatws', '-fPIC', '-O0'].map(stringLiteral).join(', ');
  const project = join(folder, 'nx_probes.gpr');
  writeFile(
    project,
    `project Nx_Probes is package Compiler is for Switches ("Ada") use (${switches}); end Compiler; end Nx_Probes;\n`,
  );
  for (const [name, text] of sourcesOf(probe)) writeFile(join(folder, name), text, 'latin1');
  const bodies = probe.units.map((unit) => `${basename(unit)}.adb`);
  const args = ['-q', '-c', '-u', ...(await configurationArgs(run, root)), '-P', project, ...bodies];
  const ending = await run.exec(path, args, { anyStatus: true });
  run.refuseToolFault(ending);
  if (ending.exitCode !== 0)
    throw new TestError(`The code with which nx-ada watches ${probe.subject} does not compile here. The log says why.`);
  return namesIn(folder).flatMap((name) => (name.endsWith('.o') ? [[name, readFileSync(join(folder, name))]] : []));
}

/** Puts the objects of a probe in its folder, and returns their names. Probes may have units in common. */
async function provideObjects(run: TestRun, root: Project, probe: LinkedProbe): Promise<string[]> {
  const { shared, toolchainKey } = run.setting;
  const folder = probeFolder(run);
  const names = probe.units.map((unit) => `${basename(unit)}.o`);
  if (names.every((name) => existsSync(join(folder, name)))) return names;
  const key = digestOfJson(['probe', toolchainKey, sourcesOf(probe)]);
  const { value: known, keep } = await shared.take<[string, Uint8Array][]>('objects', key);
  const objects = known ?? (await compile(run, root, probe, join(folder, probe.subject)));
  if (!known) keep(objects);
  for (const [name, bytes] of objects) writeFile(join(folder, name), bytes);
  return names;
}

/** gprbuild's `-largs` that put probes into the programs of `root`. */
export async function probeArgs(run: TestRun, root: Project, probes: readonly LinkedProbe[]): Promise<string[]> {
  if (probes.length === 0) return [];
  const words = new Set<string>();
  for (const probe of probes) {
    for (const name of await provideObjects(run, root, probe)) words.add(`-l:${name}`);
    for (const word of probe.linkerArgs ?? []) words.add(word);
  }
  // gprbuild gives its -largs to shared libraries too, and after the archives that a probe needs. A spec of GCC does neither.
  const specs = join(probeFolder(run), `${probes.map(({ subject }) => subject).join('-')}.specs`);
  writeFile(specs, `*startfile:\n+ %{!shared:${[...words].join(' ')}}\n\n`);
  return [`-L${probeFolder(run)}`, `-specs=${specs}`];
}
