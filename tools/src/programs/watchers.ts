import { basename } from 'node:path';
import { attributesLike, attribute, isExternallyBuilt, projectClosure, type Project } from '../ada/project.js';
import { sourceText } from '../ada/tokens.js';
import { TestError } from '../errors.js';
import { keeperFiles } from '../process/keeper-files.js';
import { probeArgs, type LinkedProbe } from '../steps/probes.js';
import type { TestRun } from '../steps/test-run.js';
import { filesOfTest } from './test-files.js';

const CHANNEL = 'probes/nx_probe';

const TASK_PROBE: LinkedProbe = {
  subject: 'tasks',
  units: [CHANNEL, 'probes/nx_task_died', 'tasks/nx_tasks'],
  linkerArgs: ['--wrap=ada__exceptions__save_occurrence', '-ldl'],
};

/** In these, an exception that no handler takes ends the whole program. */
const SMALL_RUNTIME = /light|zfp|sfp|minimal|cert/i;

/** Most programs have no task, and are spared the probe. A ready-made library may come without its bodies. */
function mayHaveTasks(run: TestRun, root: Project): boolean {
  if (attribute(root, 'runtime(ada)').some((runtime) => SMALL_RUNTIME.test(basename(runtime)))) return false;
  const sources = filesOfTest(run).filter(([path]) => !/\.(ali|o|a|so|out|yaml)$/.test(path));
  return (
    projectClosure([root]).some((project) => isExternallyBuilt(project) && !project.name.startsWith('aunit')) ||
    sources.some(([, { bytes }]) => /\btask\b/i.test(bytes.toString('latin1')))
  );
}

/** Every runner of AUnit goes through this unit. */
export const AUNIT_SUITES = 'aunit.test_suites';

/** The sources of AUnit, if the programs of `root` can have its suites. */
export function aunitSources(run: TestRun, root: Project): Map<string, Buffer> | undefined {
  const members = projectClosure([root]);
  const files = filesOfTest(run).filter(([path]) => {
    const owner = run.tree.files.get(path)?.project;
    return /^(aunit|ada_containers)\b.*\.ad[sb]$/.test(basename(path)) && (!owner || members.includes(owner));
  });
  const sources = new Map(files.map(([path, { bytes }]) => [basename(path), bytes]));
  return sources.has('aunit-test_suites.ads') ? sources : undefined;
}

function aunitProbe(reads: Map<string, Buffer>): LinkedProbe {
  const spec = sourceText(reads.get('aunit-test_results.ads') ?? Buffer.of()).replaceAll(/--.*/g, '');
  const symbols = ['Add_Success', 'Add_Failure', 'Add_Error'].flatMap((name): [string, string][] => {
    const [, profile] = new RegExp(`procedure\\s+${name}\\s*\\(([^)]*)\\)`, 'i').exec(spec) ?? [];
    if (profile === undefined) throw new TestError(`This AUnit has no ${name}, so nx-ada cannot see its routines.`);
    const names = profile.split(';').map((parameter) => parameter.replace(/:.*/s, '').trim());
    return [
      [`${name}_Profile`, profile],
      [`${name}_Names`, names.join(', ')],
    ];
  });
  return {
    subject: 'AUnit',
    units: [CHANNEL, 'probes/aunit-test_results-nx_watch'],
    symbols: Object.fromEntries(symbols),
    reads,
  };
}

/** A static program loads no library, so it gets as an object what shows the variables that it asks for. */
function getenvArgs({ setting: { client }, tree }: TestRun, root: Project): string[] {
  const isNative = attributesLike(root, /^(target$|runtime)/).length === 0;
  const texts = [...client.files.values(), ...[...tree.files.values()].map(({ file }) => file)];
  return isNative && texts.some(({ bytes }) => bytes.includes('"-static')) ? [keeperFiles().getenvObject] : [];
}

/** The linker's arguments with which the programs of `root` report a task's death, AUnit's routines and variables. */
export async function watcherArgs(run: TestRun, root: Project): Promise<string[]> {
  const aunit = aunitSources(run, root);
  const probes = [...(mayHaveTasks(run, root) ? [TASK_PROBE] : []), ...(aunit ? [aunitProbe(aunit)] : [])];
  return [...(await probeArgs(run, root, probes)), ...getenvArgs(run, root)];
}
