import type { z } from 'zod';
import { buildProject, rootProject } from '../../steps/build-project.js';
import { commonFields, text } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';
import { gnat } from '../../toolchain/gnat.js';
import type { Driver } from '../driver.js';

const schema = mapping({ large: commonFields.large, jobs: commonFields.jobs, library: text });

/** Tests depend only on the units that they reach, so this is what notices an error in any other. */
export const compileCheck: Driver<z.output<typeof schema>> = {
  name: 'library',
  description: 'Compiles every unit of a library.',
  target: 'build',
  schema,
  defaultTimeout: 3600,
  internal: true,
  runsOnlyTools: true,

  needs: (settings) => ({
    tools: [gnat],
    ada: { projects: [{ library: settings.library }], compiles: 'everything', bodyMode: true },
  }),

  async run(_, run) {
    await buildProject(run, rootProject(run), { args: ['-c', '-k', '-U'] });
  },
};
