import type { ProjectConfiguration } from '@nx/devkit';
import { UsageError } from '../../errors.js';

/** The settings that decide what a run checks, with their variables. */
const CONDITIONS = {
  disc: 'NX_ADA_DISC',
  'sparklib-source': 'NX_ADA_SPARKLIB_SOURCE',
  sparklibSource: 'NX_ADA_SPARKLIB_SOURCE',
  provers: 'NX_ADA_PROVERS',
};

/** Keys are made before Nx works out a task's options. To pass over one would check less than was asked, in silence. */
export function refuseConditionsInTargets(projects: Record<string, ProjectConfiguration>): void {
  for (const [project, { targets = {} }] of Object.entries(projects)) {
    for (const [target, { executor, options, configurations = {} }] of Object.entries(targets)) {
      if (!executor?.startsWith('nx-ada:')) continue;
      const given = Object.assign({}, options, ...Object.values<unknown>(configurations)) as object;
      const [name, variable] = Object.entries(CONDITIONS).find(([each]) => each in given) ?? [];
      if (!name) continue;
      throw new UsageError(
        `${project}:${target} has the option "${name}", from nx.json or a project.json, but it holds for a whole run. ` +
          `Remove it, and give --${name} on the command line or set ${variable ?? ''}, as in a .env file.`,
      );
    }
  }
}
