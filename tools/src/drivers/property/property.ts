import { harnessNeeds, RUNTIME_FOLDER } from '../../harness/needs.js';
import { addShipped } from '../../harness/shipped.js';
import { z3 } from '../../toolchain/z3.js';
import type { Driver } from '../driver.js';
import { propertySchema, type PropertySettings } from './settings.js';

export const property: Driver<PropertySettings> = {
  name: 'property',
  description: 'Makes one property test for each solution of a logical model of the inputs.',
  target: 'test',
  schema: propertySchema,
  defaultTimeout: 300,

  needs(settings, { client }) {
    addShipped(client, RUNTIME_FOLDER, 'arbitrary');
    const { tools, ada } = harnessNeeds(client, settings.with);
    const asksSolver = Object.values(settings.input).some((input) => typeof input === 'string' || !input.generator);
    return { tools: asksSolver ? [...tools, z3] : tools, ada };
  },

  async run(settings, run) {
    const { checkModel } = await import('./check.js');
    (await checkModel(settings, run)).conclude();
  },

  async exportCase(settings, run, words) {
    const { exportPropertyCase } = await import('./export.js');
    return exportPropertyCase(settings, run, words);
  },
};
