import { join } from 'node:path';
import * as z from 'zod';
import { workspaceSparklib } from '../../library/libraries.js';
import { WORKING_DIR } from '../../library/project-tree.js';
import { checkBaseline } from '../../steps/check-baseline.js';
import type { TestRun } from '../../steps/test-run.js';
import { LEGACY_DRIVER } from '../../suite/discover.js';
import { commonFields } from '../../suite/fields.js';
import { LEGACY_TIMEOUT, readLegacyCall } from '../../suite/legacy.js';
import { gnatprove } from '../../toolchain/gnatprove.js';
import type { Driver } from '../driver.js';
import { stageInstallation } from './installation.js';
import { findSupportLibrary, misfit, python, pythonEnvironment, requireLoadable } from './support-library.js';

// Its other keys are the support library's business.
const schema = z.object({ large: commonFields.large, timeout: commonFields.timeout, jobs: commonFields.jobs });
const CALL_HELPER = 'import json, sys, test_support\ngetattr(test_support, sys.argv[1])(**json.loads(sys.argv[2]))\n';

function scriptArguments(run: TestRun): string[] {
  if (run.setting.client.files.has('test.py')) return [join(run.workDir, 'test.py')];
  const { helper, args, rest } = readLegacyCall(run.setting.test.yaml.source);
  run.generate('test.py', CALL_HELPER);
  return [join(run.workDir, 'test.py'), helper, JSON.stringify({ replay: rest.replay, ...args })];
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
    const support = findSupportLibrary(libraries.workspace.root, tools.env);
    await tools.require(gnatprove);
    libraries.sparklib();
    await requireLoadable(support, tools);
  },

  async run(_, run) {
    const { tools, libraries, options } = run.setting;
    const support = findSupportLibrary(libraries.workspace.root, tools.env);
    const env = {
      ...stageInstallation(run, (await tools.require(gnatprove)).path),
      ...pythonEnvironment(support, tools.env),
      ...(options.coverage && { coverage: 'true' }),
    };
    const ending = await run.exec((await tools.require(python)).path, scriptArguments(run), { env, anyStatus: true });
    const output = run.text(ending).replaceAll(`${WORKING_DIR}/`, '');
    const [, unmet] =
      /^(?:ModuleNotFoundError|ImportError): (.*)/m.exec(output) ??
      /(unrecognized option '--[^']+')/.exec(output) ??
      [];
    if (unmet) throw misfit(support, unmet);
    run.requireSuccess(ending);
    await checkBaseline(run, output, { style: 'build' });
  },
};
