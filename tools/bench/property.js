// CPU time and memory of cold property tests: node tools/bench/property.js
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { removeTempFolders, repository } from '../test/support/folders.js';
import { formulaText, modelCases, propertyTest } from '../test/support/models.js';
import { TestWorkspace } from '../test/support/workspace.js';
import { cpuSeconds } from './cpu.js';

const range = (length) => [...Array(length).keys()];
const embedded = (model, inputs) => Object.fromEntries(inputs.map((at) => [at.toLowerCase(), { model, at }]));

/** Three integers in 11 bands each. */
const bands = {
  models: {
    band: {
      input: { N: 'Integer' },
      properties: Object.fromEntries(
        range(11).map((band) => [
          `b${band}`,
          `N in ${band ? band * 1000 : "Integer'First"} .. ${band < 10 ? band * 1000 + 999 : "Integer'Last"}`,
        ]),
      ),
      logic: `exactly_one(${range(11).map((band) => `b${band}`)})`,
    },
  },
  input: { X: 'Integer', Y: 'Integer', Z: 'Integer' },
  embed: embedded('band', ['X', 'Y', 'Z']),
  with: ['SPARK.Saturating'],
  run: 'Add (X, Subtract (Y, Z))',
};

const example = parse(readFileSync(`${repository}/tests/property_test/pair_morphisms/test.yaml`, 'utf8'));
const ring = modelCases.find(({ name }) => name === 'ring');

/** Each value is a partition of its own. */
const singles = (count) => ({
  input: { X: 'Integer' },
  properties: Object.fromEntries(range(count).map((value) => [`p${value}`, `X = ${value}`])),
  logic: `at_most_one(${range(count).map((value) => `p${value}`)})`,
});

const MODELS = {
  hundred: singles(100),
  thousand: singles(1000),
  independent: bands,
  tied: { ...bands, properties: { far: 'X + Y + Z /= 5000' }, where: 'far' },
  morphisms: { ...bands, models: example.models, embed: embedded('int', ['X', 'Y', 'Z']), where: 'x.small' },
  ring: {
    input: { ...Object.fromEntries(range(8).map((slot) => [`S${slot}`, 'Integer range 0 .. 4'])), Flag: 'Boolean' },
    properties: Object.fromEntries(ring.vars.map((name) => [name, name.replace('.k', ' = ')])),
    logic: formulaText({ all: ring.logic.all.slice(0, 8) }),
    where: formulaText(ring.logic),
  },
};

async function measure(settings) {
  const workspace = TestWorkspace.example();
  workspace.write(propertyTest('model', settings));
  const plan = await workspace.plan();
  const start = process.cpuUsage();
  let model;
  const total = await cpuSeconds(async () => ({ model } = await workspace.run({}, plan)));
  const { user, system } = process.cpuUsage(start);
  const { maxRSS } = process.resourceUsage();
  removeTempFolders();
  const { status, message, log } = model;
  return {
    status,
    message,
    size: log.split('\n').at(-1),
    node: (user + system) / 1e6,
    children: total - (user + system) / 1e6,
    maxRSS,
  };
}

const inFreshProcess = (...args) =>
  JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), '--one', ...args]));

const [first, name, part] = process.argv.slice(2);
if (first === '--one') {
  // The compile is measured on the same program, with one sample of one partition to run.
  const single = { where: 'all(x.b1, y.b1, z.b1)', samples: 1 };
  const settings = part === 'compile' ? { ...MODELS.independent, ...single } : MODELS[name];
  console.log(JSON.stringify(await measure(settings)));
} else {
  const compile = inFreshProcess('independent', 'compile').children;
  console.log(`Ada compile: ${compile.toFixed(2)} s of CPU`);
  for (const model of first ? [first] : Object.keys(MODELS)) {
    const { status, message, size, node, children, maxRSS } = inFreshProcess(model);
    const beyond = (node + children - compile).toFixed(2);
    console.log(
      `${model}: ${status} ${message}${size}; ${beyond} s of CPU beyond the compile (Node ${node.toFixed(2)} s), ${Math.round(maxRSS / 1024)} MiB`,
    );
  }
}
