import { delimiter, join } from 'node:path';
import { attribute, projectClosure, type Project } from '../../ada/project.js';
import { bundleFolder, unbundle, type Bundle } from '../../cache/folder-bundle.js';
import { digestOfJson } from '../../files/digest.js';
import { writeFile } from '../../files/write.js';
import type { Environment } from '../../process/run-process.js';
import type { TestSetting } from '../../steps/test-run.js';
import { gnat } from '../../toolchain/gnat.js';
import { consult } from '../back-end.js';
import { BACK_END_TOOLS } from '../method.js';

export const INSTRUMENTED_BUILD = ['--src-subdirs=gnatcov-instr', '--implicit-with=gnatcov_rts.gpr'];
const SET_UP_SECONDS = 900;

/** A shared library cannot import a static one, which the runtime is by default. */
export function runtimeKindArgs(root: Project): string[] {
  const projects = projectClosure([root]);
  if (!projects.some((project) => /^(relocatable|dynamic)$/i.test(attribute(project, 'library_kind').join())))
    return [];
  // Release 23 knows only the general variable, which is not ours to set if a project reads it.
  const isTaken = projects.some(({ externals }) => externals.has('LIBRARY_TYPE'));
  return [`-X${isTaken ? 'GNATCOV_RTS_' : ''}LIBRARY_TYPE=relocatable`];
}

/** The library that instrumented programs are linked with. */
export class Runtime {
  constructor(readonly prefix: string) {}

  /** A trace that covers nothing, since gnatcov makes no report without one. */
  get idleTrace(): string {
    return join(this.prefix, 'idle.srctrace');
  }

  addTo(env: Environment): Environment {
    return {
      ...env,
      GPR_PROJECT_PATH: [join(this.prefix, 'share/gpr'), env.GPR_PROJECT_PATH ?? []].flat().join(delimiter),
    };
  }
}

async function install(
  runtime: Runtime,
  gnatcov: string,
  gprbuild: string,
  { tools, tempFolder }: TestSetting,
): Promise<void> {
  const cwd = join(tempFolder, 'gnatcov-idle');
  writeFile(join(cwd, 'nx_ada_idle.adb'), 'procedure Nx_Ada_Idle is\nbegin\n   null;\nend Nx_Ada_Idle;\n');
  writeFile(join(cwd, 'idle.gpr'), 'project Idle is\n   for Main use ("nx_ada_idle.adb");\nend Idle;\n');
  const env = { ...runtime.addTo(tools.env), TMPDIR: tempFolder, GNATCOV_TRACE_FILE: runtime.idleTrace };
  const steps: [string, ...string[]][] = [
    [gnatcov, 'setup', `--prefix=${runtime.prefix}`],
    [gnatcov, 'instrument', '-P', 'idle.gpr', '--level=stmt'],
    [gprbuild, '-P', 'idle.gpr', ...INSTRUMENTED_BUILD],
    [join(cwd, 'nx_ada_idle')],
  ];
  for (const [program, ...args] of steps) await consult({ program, args, cwd, env, timeoutSeconds: SET_UP_SECONDS });
}

async function provide(setting: TestSetting): Promise<Runtime> {
  const { tools, store, tempFolder } = setting;
  const [gnatcov, gprbuild] = [await tools.require(BACK_END_TOOLS.gnatcov), await tools.require(gnat)];
  const runtime = new Runtime(join(tempFolder, 'gnatcov-runtime'));
  const key = digestOfJson(['gnatcov runtime', gnatcov.digest, gprbuild.digest, install.toString()]);
  const stored = store.get('objects', key) as Bundle | undefined;
  if (stored) unbundle(stored, runtime.prefix);
  else {
    await install(runtime, gnatcov.path, gprbuild.path, setting);
    store.put('objects', key, bundleFolder(runtime.prefix));
  }
  return runtime;
}

/** By the toolbox, of which a run has one. */
const provided = new WeakMap<object, Promise<Runtime>>();

/** Setting up takes seconds, so the tests of a run share one runtime, and the store keeps it for later runs. */
export function runtimeFor(setting: TestSetting): Promise<Runtime> {
  const runtime = provided.get(setting.tools) ?? provide(setting);
  provided.set(setting.tools, runtime);
  return runtime;
}
