// Compares nx-ada with what upstream's runner does, and with plain gnatprove. Usage: npm run bench -- [--rounds N] [scenario...]
// or, for a workspace of your own: npm run bench -- --workspace DIR [--edit FILE]
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { NX_VARIABLES } from '#src/nx/generators/nx-settings.js';
import { offlineAlire } from '../test/support/alire.js';
import { which } from '../test/support/conditions.js';
import { removeTempFolders, repository, tempFolder } from '../test/support/folders.js';
import { TestWorkspace } from '../test/support/workspace.js';
import { prepareBaseline } from './speed/baseline.js';
import { inTurn, measure, measureWithCpu } from './speed/measure.js';
import { againstGnatprove } from './speed/plain-gnatprove.js';
import { CONFIG, crateSuite, execSuite, plainNxSuite, proofSuite, sparkLibrary, trivialSuite } from './speed/suites.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    workspace: { type: 'string' },
    edit: { type: 'string' },
    units: { type: 'string', default: '6' },
    subprograms: { type: 'string', default: '10' },
  },
});
const rounds = Number(values.rounds);
const NX = join(repository, 'node_modules/nx/dist/bin/nx.js');
const NX_ADA = join(repository, 'dist/bundle/nx-ada.js');
const RUN_TESTS = join(repository, 'dist/bundle/run-tests.js');

/** A workspace whose caches are in a folder of the benchmark's. */
function isolated({ root, env }) {
  const data = tempFolder();
  return {
    root,
    data,
    env: {
      ...env,
      NX_ISOLATE_PLUGINS: undefined,
      NX_CACHE_DIRECTORY: join(data, 'cache'),
      NX_WORKSPACE_DATA_DIRECTORY: join(data, 'workspace'),
    },
  };
}

/** With the settings that `nx-ada init` gives a new workspace. The plain Nx workspace gets them too. */
const generated = (files, config = CONFIG) => isolated(new TestWorkspace({ '.env': NX_VARIABLES, ...files }, config));
const makeCold = ({ data }) =>
  ['cache', 'workspace'].forEach((part) => rmSync(join(data, part), { recursive: true, force: true }));
const testsOf = ({ root }) => JSON.parse(readFileSync(join(root, 'out/results.json'), 'utf8')).tests;

async function node({ root, env }, args, options = {}) {
  const run = await measure(process.execPath, args, { cwd: root, ...options, env: { ...env, ...options.env } });
  if (run.exitCode !== 0 && !values.workspace) throw new Error(run.output.slice(-3000));
  return run;
}

function report(title, { baseline, ...others }, remark = '') {
  const ratios = Object.entries(others).map(
    ([name, seconds]) => `${name} ${seconds.toFixed(2)} s (${(baseline / seconds).toFixed(2)}x)`,
  );
  console.log(`${title}: baseline ${baseline.toFixed(2)} s, ${ratios.join(', ')}${remark}`);
}

/** Times both interfaces against the baseline. `before` prepares each of their runs. */
async function compare(workspace, before, more = {}) {
  const { names, run } = await prepareBaseline(workspace.root, workspace.env);
  const interfaces = {
    nx: [NX, 'run-many', '-t', 'test', 'prove', '-p', ...names],
    'run-tests': [RUN_TESTS, ...names],
  };
  const timed = (args, options) => async () => {
    await before(() => node(workspace, args, options));
    return node(workspace, args, options);
  };
  const contenders = Object.fromEntries(Object.entries(interfaces).map(([name, args]) => [name, timed(args)]));
  const workers = { NX_ISOLATE_PLUGINS: 'true' };
  if (more.daemon) {
    contenders['nx with plugin workers'] = timed(interfaces.nx, { env: workers });
    contenders['and its daemon'] = timed(interfaces.nx, { env: { ...workers, NX_DAEMON: 'true' } });
  }
  try {
    return await inTurn(rounds, { baseline: run, ...contenders });
  } finally {
    if (more.daemon) await node(workspace, [NX, 'daemon', '--stop']);
  }
}

async function cold(title, workspace) {
  report(title, await compare(workspace, () => makeCold(workspace)));
}

async function afterEdit(title, workspace, file, change) {
  const path = resolve(workspace.root, file);
  const original = readFileSync(path, 'latin1');
  let edits = 0;
  const edit = async (run) => {
    await run();
    writeFileSync(path, change(original, ++edits), 'latin1');
  };
  try {
    const times = await compare(workspace, edit, { daemon: true });
    const ran = testsOf(workspace).filter(({ cached }) => !cached);
    const checks = ran.reduce((sum, { counts }) => sum + (counts.checks ?? 0), 0);
    report(
      title,
      times,
      `; ${ran.length} of ${testsOf(workspace).length} tests ran${checks ? `, with ${checks} checks` : ''}`,
    );
  } finally {
    writeFileSync(path, original, 'latin1');
  }
}

const RUN_MANY = [NX, 'run-many', '-t', 'test'];

async function trivial(tests) {
  const run = await node(generated(trivialSuite(tests), { libraries: {} }), RUN_MANY, { sampled: true });
  const [all, executor] = [run.nodeCpu, run.executorCpu].map((seconds) => ((seconds * 1000) / tests).toFixed(1));
  console.log(
    `${tests} trivial tests, cold: ${run.seconds.toFixed(1)} s, ${all} ms of Node's CPU each (${executor} in our executor), ${run.peakMib.toFixed(0)} MiB`,
  );
  return run;
}

const withGnatprove = (run) => () =>
  which('gnatprove') ? run() : console.log('Proofs: skipped, as gnatprove is not on PATH');

const SCENARIOS = {
  cold: () => cold('Cold, 40 tests of ordinary packages', generated(execSuite(40, false))),
  generics: () => cold('Cold, 40 tests of generics', generated(execSuite(40, true))),
  edit: () =>
    afterEdit('One body edited', generated(execSuite(40, false)), 'lib/src/unit_0.adb', (text, n) =>
      text.replace('* 33', `* ${33 + n}`),
    ),
  proofs: withGnatprove(() => cold('Cold, 6 proofs', generated(proofSuite(6, 6)))),
  'proof-edit': withGnatprove(() =>
    afterEdit('One subprogram of a proof edited', generated(proofSuite(1, 40)), 'tests/p0/client.adb', (text, n) =>
      text.replace('+ 1) mod', `+ ${100 + n}) mod`),
    ),
  ),
  'plain-proof': withGnatprove(() => {
    const workspace = generated(sparkLibrary(Number(values.units), Number(values.subprograms)));
    const ours = () =>
      measureWithCpu(process.execPath, [RUN_TESTS, 'tests'], { cwd: workspace.root, env: workspace.env });
    return againstGnatprove(workspace, ours, () => makeCold(workspace), rounds);
  }),
  async unchanged() {
    const [ours, plain] = [generated(trivialSuite(1000), { libraries: {} }), generated(plainNxSuite(1000), null)];
    const contenders = {
      baseline: () => node(plain, RUN_MANY),
      nx: () => node(ours, RUN_MANY),
      'run-tests': () => node(ours, [RUN_TESTS]),
    };
    await inTurn(1, contenders);
    report('No change, 1,000 tests, against 1,000 cached no-op tasks', await inTurn(rounds, contenders));
  },
  async crate() {
    if (!which('alr')) return console.log('A crate: skipped, as alr is not on PATH');
    const made = new TestWorkspace(crateSuite(22), null);
    Object.assign(made.env, offlineAlire(made.base));
    const workspace = isolated(made);
    await node(workspace, [NX_ADA, 'init']);
    const contenders = { 'run-tests': () => node(workspace, [RUN_TESTS]), nx: () => node(workspace, RUN_MANY) };
    await inTurn(1, contenders);
    const times = Object.entries(await inTurn(rounds, contenders)).map(
      ([name, seconds]) => `${name} ${seconds.toFixed(2)} s`,
    );
    const cached = testsOf(workspace).filter((test) => test.cached);
    console.log(
      `No change, an Alire crate with a test crate: ${times.join(', ')}; ${cached.length} tests from the cache`,
    );
  },
  overhead: () => trivial(1000),
  async scale() {
    const [small, large] = [await trivial(400), await trivial(4000)];
    console.log(
      `4,000 against 400: ${(large.seconds / small.seconds).toFixed(1)}x the time, ${(large.peakMib / small.peakMib).toFixed(1)}x the memory`,
    );
  },
};

try {
  if (values.workspace) {
    const workspace = isolated({ root: resolve(values.workspace), env: { ...process.env, NX_DAEMON: 'false' } });
    await cold('Cold', workspace);
    if (values.edit)
      await afterEdit(`${values.edit} edited`, workspace, values.edit, (text, n) => `${text}--  Edit ${n}\n`);
  } else {
    const unknown = positionals.find((name) => !(name in SCENARIOS));
    if (unknown) throw new Error(`There is no scenario ${unknown}. They are: ${Object.keys(SCENARIOS).join(', ')}`);
    for (const name of positionals.length > 0 ? positionals : Object.keys(SCENARIOS)) await SCENARIOS[name]();
  }
} finally {
  removeTempFolders();
}
