import { harnessNeeds, RUNTIME_FOLDER } from '../../harness/needs.js';
import { addShipped } from '../../harness/shipped.js';
import { why3 } from '../../toolchain/why3.js';
import { z3 } from '../../toolchain/z3.js';
import { refuseUnreadScenario } from '../../steps/scenario.js';
import type { Driver } from '../driver.js';
import { flags, LOG_FLAG, diffSchema, usesSolver, withFlags, type DiffSettings } from './settings.js';

export const diff: Driver<DiffSettings> = {
  name: 'diff',
  description: 'Shows that a package behaves like a reference, or finds an input on which it does not.',
  target: 'test',
  schema: diffSchema,
  defaultTimeout: 1800,
  flags,

  needs(settings, { client, flags: given }) {
    const { subject, reference } = withFlags(settings, given);
    const isModel = typeof reference !== 'string';
    addShipped(client, RUNTIME_FOLDER, 'arbitrary');
    const { tools, ada } = harnessNeeds(client, [...settings.with, subject, ...(isModel ? [] : [reference])]);
    return { tools: [...tools, ...(isModel ? [why3] : []), ...(usesSolver(settings) ? [z3] : [])], ada };
  },

  async run(settings, run) {
    refuseUnreadScenario(run, settings);
    const { runComparison } = await import('./run-comparison.js');
    await runComparison(withFlags(settings, run.setting.flags), run);
  },

  async conclude(results, given, folder) {
    const file = given[LOG_FLAG]?.at(-1);
    if (file === undefined) return [];
    if (file === 'true') return [`--${LOG_FLAG} needs a file, as in --${LOG_FLAG}=programs.jsonl.`];
    (await import('./report/log.js')).gatherLogs(results, folder, file);
    return [];
  },

  async exportCase(settings, run, words) {
    const { exportProgram } = await import('./report/export.js');
    return exportProgram(withFlags(settings, run.setting.flags), run, words);
  },
};
