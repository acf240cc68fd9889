import { addShipped } from '../../harness/shipped.js';
import { DEFAULT_PROJECT } from '../../steps/client-project.js';
import { gnat } from '../../toolchain/gnat.js';
import type { Driver } from '../driver.js';
import { adaSources, readGroup, refuseStrayBodies, wantsTimings } from './group.js';
import { addModel } from './model.js';
import { EXPECT_FLAGS } from './options.js';
import { expectSchema, type ExpectSettings } from './settings.js';

/** Expect watches the tasks of every main, even of one that does not import it. */
const PROJECT = { name: 'Test', programFolder: 'obj/bin', declarations: ['for Roots ("*") use ("Expect");'] };

export const expect: Driver<ExpectSettings> = {
  name: 'expect',
  description: 'Runs each main procedure of a directory as a test, written with the package Expect.',
  target: 'test',
  schema: expectSchema,
  defaultTimeout: 300,
  flags: EXPECT_FLAGS,

  needs({ model, options }, context) {
    const { test, client } = context;
    const units = model === undefined ? [] : addModel(model, context);
    refuseStrayBodies(test, client);
    const selected = readGroup(options, context).members.filter(({ skippedBy }) => !skippedBy);
    const isTimed =
      selected.some(wantsTimings) && adaSources(client).some(([, { bytes }]) => /\bbenchmark\b/i.test(String(bytes)));
    // Beside the test's own sources, any project of the test finds them.
    addShipped(client, '', 'expect', 'tasks');
    const mains = Object.fromEntries(selected.map(({ file, name }) => [file, name]));
    return {
      tools: [gnat],
      ada: {
        projects: [{ file: DEFAULT_PROJECT, fallback: () => ({ ...PROJECT, mains }) }],
        compiles: 'mains',
        bodyMode: true,
        units,
      },
      alone: isTimed,
      uncached: isTimed,
    };
  },

  run: async (settings, run) => (await import('./run-group.js')).runGroup(settings, run),

  review: async (results, flags) =>
    EXPECT_FLAGS.some(({ name }) => name in flags) ? (await import('./conclude.js')).review(results, flags) : [],

  async conclude(results, flags, folder) {
    const file = flags['perf-report']?.at(-1);
    return file ? (await import('./conclude.js')).writePerfReport(results, file, folder) : [];
  },
};
