import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { attribute, projectClosure, type Project } from '../../ada/project.js';
import { bundleFolder, unbundle, type Bundle } from '../../cache/folder-bundle.js';
import { digestOfJson } from '../../files/digest.js';
import type { Environment } from '../../process/run-process.js';
import type { TestSetting } from '../../steps/test-run.js';
import { gnat } from '../../toolchain/gnat.js';
import { gnatcov } from '../../toolchain/gnatcov.js';
import { consult } from '../back-end.js';

export const INSTRUMENTED_BUILD = ['--src-subdirs=gnatcov-instr', '--implicit-with=gnatcov_rts.gpr'];
const FOLDER = 'gnatcov-runtime';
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

  addTo(env: Environment): Environment {
    return {
      ...env,
      GPR_PROJECT_PATH: [join(this.prefix, 'share/gpr'), env.GPR_PROJECT_PATH ?? []].flat().join(delimiter),
    };
  }
}

async function setUp({ tools, store, tempFolder }: TestSetting): Promise<Bundle> {
  const [{ path, digest }, gprbuild] = [await tools.require(gnatcov), await tools.require(gnat)];
  const key = digestOfJson(['gnatcov runtime', digest, gprbuild.digest]);
  await store.fetch('objects', [key]);
  const stored = store.get('objects', key) as Bundle | undefined;
  if (stored) return stored;
  const prefix = join(tempFolder, FOLDER);
  const env = { ...tools.env, TMPDIR: tempFolder };
  const args = ['setup', `--prefix=${prefix}`];
  await consult({ program: path, args, cwd: tempFolder, env, timeoutSeconds: SET_UP_SECONDS });
  const bundle = bundleFolder(prefix);
  store.put('objects', key, bundle);
  return bundle;
}

/** By the toolbox, of which a run has one. */
const bundles = new WeakMap<object, Promise<Bundle>>();

/** Setting up takes seconds, so a run does it once, and the store keeps the result for later runs. */
export async function runtimeFor(setting: TestSetting): Promise<Runtime> {
  const pending = bundles.get(setting.tools) ?? setUp(setting);
  bundles.set(setting.tools, pending);
  const bundle = await pending;
  // One run may go through several temporary folders, each of which ends with its tests.
  const prefix = join(setting.tempFolder, FOLDER);
  if (!existsSync(prefix)) unbundle(bundle, prefix);
  return new Runtime(prefix);
}
