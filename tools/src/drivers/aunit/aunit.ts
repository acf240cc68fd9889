import { basename } from 'node:path';
import type { z } from 'zod';
import { projectFileName } from '../../ada/project.js';
import { TestError, TestFailure } from '../../errors.js';
import { buildProgram, programNeeds } from '../../programs/build-program.js';
import { addData } from '../../programs/data.js';
import { programFields, settingFields } from '../../programs/fields.js';
import { refuseBaseline } from '../../programs/output.js';
import { runWatched } from '../../programs/run-watched.js';
import { AUNIT_SUITES, aunitSources } from '../../programs/watchers.js';
import { rootProject } from '../../steps/build-project.js';
import { refuseUnreadScenario } from '../../steps/scenario.js';
import type { TestRun } from '../../steps/test-run.js';
import { commonFields } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';
import { gnat } from '../../toolchain/gnat.js';
import type { Driver } from '../driver.js';

const schema = mapping({ ...commonFields, ...settingFields, ...programFields });

function requireAunit(run: TestRun): void {
  const root = rootProject(run);
  if (aunitSources(run, root)) return;
  throw new TestError(
    run.tree.projects.missing.has(projectFileName('aunit'))
      ? 'AUnit is not installed. Install libaunit-dev (libaunit22-dev on Debian 12), or run "alr with aunit" in the crate of the tests.'
      : `${basename(root.path)} does not import AUnit. Add 'with "aunit";' to it, or use the driver exec.`,
  );
}

export const aunit: Driver<z.output<typeof schema>> = {
  name: 'aunit',
  description: 'Builds and runs an AUnit suite. Each routine is a result.',
  target: 'test',
  schema,
  defaultTimeout: 300,

  needs(settings, { client, test }) {
    addData(client, settings.data ?? [], test.yaml);
    return { tools: [gnat], ada: { ...programNeeds([settings], settings.assertions), units: [AUNIT_SUITES] } };
  },

  async run(settings, run) {
    const { assertions, args = [], stdin } = settings;
    requireAunit(run);
    refuseUnreadScenario(run, settings);
    refuseBaseline(run, 'an AUnit suite is judged by its routines. Remove the file.');
    const program = await buildProgram(run, settings, 0, { assertions, isCheckedOtherwise: false });
    run.findings.counts = { passed: 0, failed: 0 };
    await runWatched(run, { program, args, stdin });
    if (!run.findings.routines) throw new TestFailure('the suite ran no routine');
  },
};
