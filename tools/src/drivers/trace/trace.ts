import { harnessNeeds } from '../../harness/needs.js';
import type { Driver } from '../driver.js';
import { TRACE_FLAGS, traceSchema, type TraceSettings } from './settings.js';

export const trace: Driver<TraceSettings> = {
  name: 'trace',
  description: 'Expands traces into sequences of calls and runs each, with the contracts as the oracle.',
  target: 'test',
  schema: traceSchema,
  defaultTimeout: 300,
  flags: TRACE_FLAGS,
  needs: (settings, { client }) => harnessNeeds(client, settings.with),
  run: async (settings, run) => (await import('./run-traces.js')).runTraces(settings, run),
  exportCase: async (settings, run, words) => (await import('./export-case.js')).exportTraceCase(settings, run, words),
};
