import { harnessNeeds } from '../../harness/needs.js';
import type { Driver } from '../driver.js';
import { FLAGS, schema, type Settings } from './settings.js';

export const trace: Driver<Settings> = {
  name: 'trace',
  description: 'Expands traces into sequences of calls and runs each, with the contracts as the oracle.',
  target: 'test',
  schema,
  defaultTimeout: 300,
  flags: FLAGS,
  needs: (settings, { client }) => harnessNeeds(client, settings.with),
  run: async (settings, run) => (await import('./run-traces.js')).runTraces(settings, run),
  exportCase: async (settings, run, words) => (await import('./export-case.js')).exportCase(settings, run, words),
};
