// Part of the build: writes the files that describe the plugin to Nx, from its drivers and generators.
import { join } from 'node:path';
import { PUBLIC_DRIVERS } from '../drivers/table.js';
import { packageRoot } from '../files/paths.js';
import { listFolder } from '../files/read.js';
import { jsonText, writeFile } from '../files/write.js';
import { OPTIONS, variableOf } from '../options/table.js';
import { testJsonSchema, workspaceJsonSchema } from '../suite/editor-schema.js';
import { workspaceSchema } from '../suite/workspace.js';
import type { GeneratorModule } from './generators/generator-module.js';
import { COVERAGE_REPORT, SHARED_EXECUTOR } from './graph/projects.js';

function writeJson(path: string, value: unknown): void {
  writeFile(join(packageRoot, 'dist', path), jsonText(value));
}

// Nx guesses the type of a flag's value, and makes a list of one that is repeated. The table checks them.
const anyValue = (description: string): object => ({
  description,
  anyOf: ['string', 'number', 'boolean', 'array'].map((type) => ({ type })),
});

const runOptions = Object.fromEntries(
  OPTIONS.map((option) => [option.name, anyValue(`${option.description} [${variableOf(option)}]`)]),
);

writeJson('schemas/executor.json', {
  $schema: 'https://json-schema.org/schema',
  version: 2,
  title: 'Run an Ada test',
  description: 'Runs the test that its test.yaml describes. These options are read from the command line.',
  type: 'object',
  properties: {
    ...runOptions,
    updateSessions: {
      type: 'boolean',
      description: 'Make the recorded sessions again. The update-session target sets it.',
    },
  },
});

const textOption = (description: string): object => ({ type: 'string', description });

writeJson(`schemas/${COVERAGE_REPORT}.json`, {
  $schema: 'https://json-schema.org/schema',
  version: 2,
  title: 'Report coverage',
  description: 'Writes sparklib-report/.',
  type: 'object',
  properties: {
    ...runOptions,
    level: textOption('stmt (the default), stmt+decision or stmt+mcdc. The last two need gnatcov.'),
    backend: textOption('gnatcov or gcov. By default, gnatcov if it is on PATH.'),
    manifest: textOption('The list of tests to run, in place of coverage.manifest.'),
    threshold: anyValue(
      'The least percentage that passes: 80, or one for each measure, as in statements:90,decisions:75.',
    ),
  },
});

const testExecutor = (description: string): object => ({
  implementation: './bundle/executor.js',
  batchImplementation: './bundle/executor.js#runBatch',
  preferBatch: true,
  schema: './schemas/executor.json',
  description,
});

writeJson('executors.json', {
  executors: {
    [SHARED_EXECUTOR]: testExecutor('Runs tests of any driver within one budget of cores.'),
    ...Object.fromEntries(PUBLIC_DRIVERS.map(({ name, description }) => [name, testExecutor(description)])),
    [COVERAGE_REPORT]: {
      implementation: './bundle/coverage-executor.js',
      schema: `./schemas/${COVERAGE_REPORT}.json`,
      description: 'Runs tests instrumented, and merges what they cover into one report.',
    },
  },
});

const generators: Record<string, object> = {};
for (const name of listFolder(join(packageRoot, 'dist/nx/generators')).folders) {
  const factory = `./generators/${name}/generator.js`;
  const { description, properties, required } = (await import(factory)) as GeneratorModule;
  const schema = `./schemas/generator-${name}.json`;
  writeJson(schema, {
    $schema: 'https://json-schema.org/schema',
    title: name,
    description,
    type: 'object',
    properties,
    required,
  });
  generators[name] = { factory: `./${join('nx', factory)}`, schema, description };
}
writeJson('generators.json', { generators });

writeJson('schemas/workspace.json', workspaceJsonSchema(workspaceSchema));
writeJson('schemas/test.json', testJsonSchema(PUBLIC_DRIVERS));
