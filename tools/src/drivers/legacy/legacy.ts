import { join } from 'node:path';
import * as z from 'zod';
import { TestError } from '../../errors.js';
import { workspaceSparklib } from '../../library/libraries.js';
import { WORKING_DIR } from '../../projects/project-tree.js';
import { baselineMismatch } from '../../steps/check-baseline.js';
import type { TestRun } from '../../steps/test-run.js';
import { LEGACY_DRIVER } from '../../suite/discover.js';
import { commonFields } from '../../suite/fields.js';
import { LEGACY_TIMEOUT, readLegacyCall } from '../../suite/legacy.js';
import { faultIn } from '../../toolchain/faults.js';
import { gnatprove } from '../../toolchain/gnatprove.js';
import type { Driver } from '../driver.js';
import { GnatproveScript } from './gnatprove-script.js';
import { binFolderOf, stageInstallation } from './installation.js';
import { findSupportLibrary, misfit, python, pythonEnvironment, requireLoadable } from './support-library.js';

// Its other keys are the support library's business.
const schema = z.object({ large: commonFields.large, timeout: commonFields.timeout, jobs: commonFields.jobs });
const CALL_HELPER = 'import json, sys, test_support\ngetattr(test_support, sys.argv[1])(**json.loads(sys.argv[2]))\n';
const MISSING_PROVER =
  /could not replay goal due to missing prover .*|prover \S+ was selected, but it is not installed/;

function scriptArguments(run: TestRun): string[] {
  if (run.setting.client.files.has('test.py')) return [join(run.workDir, 'test.py')];
  const { helper, args, rest } = readLegacyCall(run.setting.test.yaml.source);
  run.generate('test.py', CALL_HELPER);
  return [join(run.workDir, 'test.py'), helper, JSON.stringify({ replay: rest.replay, ...args })];
}

/** A script prints what its tools said and carries on, whatever became of them. */
function refuseUnjudged(output: string): void {
  const fault = faultIn(output) ?? MISSING_PROVER.exec(output)?.[0];
  if (fault !== undefined) throw new TestError(`A tool of the script could not judge the code. ${fault}`);
}

export const legacy: Driver<z.output<typeof schema>> = {
  name: LEGACY_DRIVER,
  description: "Runs a test.py or a declarative legacy test through upstream's Python support library.",
  target: 'prove',
  schema,
  defaultTimeout: LEGACY_TIMEOUT,
  internal: true,

  needs(_, { client, libraries }) {
    const library = workspaceSparklib(libraries.workspace);
    if (library) client.origins.push(library.sourceFolder);
    return { tools: [], uncached: true };
  },

  async foresee(_, { tools, libraries }) {
    const support = findSupportLibrary(libraries.workspace.root, libraries.env);
    await tools.require(gnatprove);
    libraries.sparklib();
    await requireLoadable(support, tools);
  },

  async run(_, run) {
    const { tools, libraries, options } = run.setting;
    const support = findSupportLibrary(libraries.workspace.root, libraries.env);
    const env = {
      ...stageInstallation(run, (await tools.require(gnatprove)).path),
      ...pythonEnvironment(support, tools.env),
      ...(options.coverage && { coverage: 'true' }),
    };
    const script = new GnatproveScript(run, binFolderOf(run));
    await script.write();
    const ending = await run.exec((await tools.require(python)).path, scriptArguments(run), {
      env,
      anyStatus: true,
      runsOwnCode: true,
    });
    const output = run.text(ending).replaceAll(`${WORKING_DIR}/`, '');
    const [, unmet] =
      /^(?:ModuleNotFoundError|ImportError): (.*)/m.exec(output) ??
      /(unrecognized option '--[^']+')/.exec(output) ??
      [];
    if (unmet) throw misfit(support, unmet);
    await script.review();
    const mismatch = await baselineMismatch(run, output, { style: 'build' });
    // A baseline may hold such words on purpose.
    if (mismatch || ending.exitCode !== 0) refuseUnjudged(output);
    run.requireSuccess(ending);
    if (mismatch) throw mismatch;
  },
};
