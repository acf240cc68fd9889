import { existsSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { TestError } from '../../errors.js';
import { writeInstalledTree } from '../../library/installed-tree.js';
import { workspaceSparklib } from '../../library/libraries.js';
import { WORKING_DIR } from '../../library/project-tree.js';
import type { Environment } from '../../process/run-process.js';
import { checkBaseline } from '../../steps/check-baseline.js';
import type { TestRun } from '../../steps/test-run.js';
import { LEGACY_DRIVER } from '../../suite/discover.js';
import { commonFields } from '../../suite/fields.js';
import { LEGACY_TIMEOUT, readLegacyCall } from '../../suite/legacy.js';
import { gnatprove } from '../../toolchain/gnatprove.js';
import { simpleTool } from '../../toolchain/toolbox.js';
import type { Driver } from '../driver.js';

// Its other keys are the support library's business.
const schema = z.object({ large: commonFields.large, timeout: commonFields.timeout, jobs: commonFields.jobs });
const python = simpleTool('python3', 'run "apt-get install python3"');
const CALL_HELPER = 'import json, sys, test_support\ngetattr(test_support, sys.argv[1])(**json.loads(sys.argv[2]))\n';

/** Upstream's three places: the variable, beside a nightly installation's testsuite, and an enclosing spark2014. */
function findSupportLibrary({ setting: { tools, libraries } }: TestRun): string {
  const { root } = libraries.workspace;
  const named = tools.env.SPARK2014_TESTSUITE_LIB;
  const enclosing = [root, dirname(root), dirname(dirname(root))].map((folder) =>
    join(folder, 'testsuite/gnatprove/lib/python'),
  );
  const places = named ? [resolve(root, named)] : [join(root, 'lib/python'), join(root, '../lib/python'), ...enclosing];
  const found = places.find((folder) => existsSync(join(folder, 'test_support.py')));
  if (found) return found;
  throw new TestError(
    `This legacy test needs spark2014's Python support library, which is not in ${named ?? 'the usual places'}. ` +
      'Set SPARK2014_TESTSUITE_LIB to its testsuite/gnatprove/lib/python, or try "nx g nx-ada:migrate-legacy".',
  );
}

/** A script may do anything with the library, so it gets copies. */
function libraryEnvironment({ setting: { libraries, stage, tools } }: TestRun): Environment {
  const library = libraries.sparklib();
  const [plain, bodyMode] = [
    join(stage.roots[1], 'plain'),
    join(stage.roots[1], library.rewritesSources ? 'body' : 'plain'),
  ];
  writeInstalledTree(library, plain, 'copy');
  if (bodyMode !== plain) writeInstalledTree(library, bodyMode, 'body mode');
  return {
    SPARKLIB_PROJECT_PATH: plain,
    SPARKLIB_BODYMODE_PROJECT_PATH: join(bodyMode, 'lib/gnat'),
    GPR_PROJECT_PATH: [join(plain, 'lib/gnat'), tools.env.GPR_PROJECT_PATH ?? []].flat().join(delimiter),
  };
}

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

  async run(_, run) {
    const { tools, options } = run.setting;
    const support = findSupportLibrary(run);
    await tools.require(gnatprove);
    const env = {
      ...libraryEnvironment(run),
      PYTHONPATH: [support, tools.env.PYTHONPATH ?? []].flat().join(delimiter),
      PYTHONDONTWRITEBYTECODE: '1',
      PYTHONUTF8: '1',
      ...(options.coverage && { coverage: 'true' }),
    };
    const ending = await run.exec((await tools.require(python)).path, scriptArguments(run), { env, anyStatus: true });
    const output = run.text(ending).replaceAll(`${WORKING_DIR}/`, '');
    const [, unmet] =
      /^(?:ModuleNotFoundError|ImportError): (.*)/m.exec(output) ??
      /(unrecognized option '--[^']+')/.exec(output) ??
      [];
    if (unmet) {
      throw new TestError(
        `The support library in ${support} does not fit this machine: ${unmet}. It needs e3-testsuite, and the gnatprove of its own branch.`,
      );
    }
    run.requireSuccess(ending);
    await checkBaseline(run, output, { style: 'build' });
  },
};
