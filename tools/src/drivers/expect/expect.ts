import { DEFAULT_PROJECT } from '../../steps/client-project.js';
import { gnat } from '../../toolchain/gnat.js';
import type { Driver } from '../driver.js';
import { adaSources, readGroup, refuseStrayBodies, wantsTimings } from './group.js';
import { addModel } from './model.js';
import { FLAGS } from './options.js';
import { addExpectPackage } from './package.js';
import { schema, type Settings } from './settings.js';

export const expect: Driver<Settings> = {
  name: 'expect',
  description: 'Runs each main procedure of a directory as a test, written with the package Expect.',
  target: 'test',
  schema,
  defaultTimeout: 300,
  flags: FLAGS,

  needs({ model, options }, context) {
    const { test, client } = context;
    const units = model === undefined ? [] : addModel(model, context);
    if (!client.files.has(DEFAULT_PROJECT)) refuseStrayBodies(test, client);
    const selected = readGroup(options, context).members.filter(({ skippedBy }) => !skippedBy);
    const isTimed =
      selected.some(wantsTimings) && adaSources(client).some(([, { bytes }]) => /\bbenchmark\b/i.test(String(bytes)));
    addExpectPackage(client);
    const mains = Object.fromEntries(selected.map(({ file, name }) => [file, name]));
    return {
      tools: [gnat],
      ada: {
        projects: [{ file: DEFAULT_PROJECT, fallback: () => ({ name: 'Test', mains, programFolder: 'obj/bin' }) }],
        compiles: 'mains',
        bodyMode: true,
        units,
      },
      alone: isTimed,
      uncached: isTimed,
    };
  },

  run: async (settings, run) => (await import('./run-group.js')).runGroup(settings, run),

  conclude: async (results, flags, folder) =>
    FLAGS.some(({ name }) => name in flags) ? (await import('./conclude.js')).conclude(results, flags, folder) : [],
};
