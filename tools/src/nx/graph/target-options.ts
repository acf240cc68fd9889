import type { TargetConfiguration } from '@nx/devkit';
import { UsageError } from '../../errors.js';
import { variableOf } from '../../options/table.js';

/** The options that decide what a run checks. */
const CONDITIONS = {
  disc: 'disc',
  'sparklib-source': 'sparklib-source',
  sparklibSource: 'sparklib-source',
  provers: 'provers',
};

/** Keys are made before Nx works out a task's options. To pass over one would check less than was asked, in silence. */
export function refuseConditionsIn(task: string, { options, configurations = {} }: TargetConfiguration): void {
  const given = Object.assign({}, options, ...Object.values<unknown>(configurations)) as object;
  const [written, name = ''] = Object.entries(CONDITIONS).find(([each]) => each in given) ?? [];
  if (!written) return;
  throw new UsageError(
    `${task} has the option "${written}", from nx.json or a project.json, but it holds for a whole run. ` +
      `Remove it, and give --${name} on the command line or set ${variableOf({ name })}, as in a .env file.`,
  );
}
