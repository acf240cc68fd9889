import { harnessNeeds, RUNTIME_FOLDER } from '../../harness/needs.js';
import { addShipped } from '../../harness/shipped.js';
import type { Driver } from '../driver.js';
import { contractSchema, type ContractSettings } from './settings.js';

/** An instance that `declare` makes is no unit. */
function isDeclared({ declare, subject }: ContractSettings): boolean {
  return new RegExp(`\\bpackage\\s+${subject.replace(/\..*/, '')}\\s`, 'i').test(declare);
}

export const contract: Driver<ContractSettings> = {
  name: 'contract',
  description: 'Tests a package from its types and contracts alone.',
  target: 'test',
  schema: contractSchema,
  defaultTimeout: 1800,

  needs(settings, { client }) {
    addShipped(client, RUNTIME_FOLDER, 'arbitrary');
    return harnessNeeds(client, [...settings.with, ...(isDeclared(settings) ? [] : [settings.subject])]);
  },

  run: async (settings, run) => (await import('./check-subject.js')).checkSubject(settings, run),
  exportCase: async (settings, run, words) => (await import('./export.js')).exportFailure(settings, run, words),
};
