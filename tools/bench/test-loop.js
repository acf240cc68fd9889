// One test after an edit, against gprbuild in a kept folder. Usage: node tools/bench/test-loop.js [--rounds N] [loop] [growth]
// or, on copies of a workspace of your own: ... --workspace DIR --test NAME --edit BODY --plain 'gprbuild -j0 ... && obj/test'
import { cpSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { NX_VARIABLES } from '#src/nx/generators/nx-settings.js';
import { removeTempFolders, repository } from '../test/support/folders.js';
import { until } from '../test/support/waiting.js';
import { Watching } from '../test/support/watching.js';
import { TestWorkspace } from '../test/support/workspace.js';
import { cpuSeconds } from './cpu.js';
import { measureWithCpu, median } from './speed/measure.js';
import { CONFIG, execSuite } from './speed/suites.js';

const SAVES = 200;
const MAX_GROWTH_MIB = 1;
/** Files younger than this are read again at each use. */
const SETTLING_MS = 2100;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '11' },
    workspace: { type: 'string' },
    test: { type: 'string', default: 'tests/t0' },
    edit: { type: 'string', default: 'lib/src/unit_0.adb' },
    plain: { type: 'string', default: 'gprbuild -q -p -j0 -aP lib -P tests/t0/test.gpr && tests/t0/obj/test' },
  },
});

async function newWorkspace(files = execSuite(40, false)) {
  const workspace = new TestWorkspace(values.workspace ? {} : { '.env': NX_VARIABLES, ...files }, CONFIG);
  // As most users have it. To find a cache that has been moved takes Nx's own modules.
  delete workspace.env.NX_CACHE_DIRECTORY;
  const isCopied = (path) => !/\/(node_modules|\.nx|\.git)$/.test(path);
  if (values.workspace) cpSync(values.workspace, workspace.root, { recursive: true, filter: isCopied });
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com'];
  for (const args of [['init'], ['add', '-A'], [...identity, 'commit', '-m', 'state']])
    await workspace.start('git', args, { reject: true });
  return workspace;
}

/** Each call puts one more statement into the first body of the file, which moves every line below. */
function editorOf(workspace) {
  const path = workspace.path(values.edit);
  const original = readFileSync(path, 'latin1');
  if (!/\bbegin\b/.test(original)) throw new Error(`${values.edit} has no statements.`);
  let edits = 0;
  return () => {
    writeFileSync(path, original.replace(/\bbegin\b/, `begin${'\nnull;'.repeat(++edits)}`), 'latin1');
    // gprbuild takes times within two seconds of each other for the same.
    utimesSync(path, 1e9 + 10 * edits, 1e9 + 10 * edits);
  };
}

function afterEdit(workspace, program, args) {
  const edit = editorOf(workspace);
  return async () => {
    edit();
    const run = await measureWithCpu(program, args, { cwd: workspace.root, env: workspace.env });
    if (run.exitCode !== 0) throw new Error(run.output);
    return run;
  };
}

/** Waits for the end of a round, and gives the time of its last verdict. The summary and the reports come after. */
async function nextPass(watching) {
  const { text, results } = await watching.next();
  if (results.length === 0 || results.some((line) => !line.startsWith('PASS'))) throw new Error(text);
  return watching.lastResultAt;
}

async function loop() {
  const [plain, ours, watched] = [await newWorkspace(), await newWorkspace(), await newWorkspace()];
  const watching = new Watching(watched, [values.test]);
  const save = editorOf(watched);
  const contenders = {
    'gprbuild and the program': afterEdit(plain, 'sh', ['-c', values.plain]),
    'run-tests': afterEdit(ours, process.execPath, [join(repository, 'dist/bundle/run-tests.js'), values.test]),
    async watch() {
      let seconds;
      const cpu = await cpuSeconds(async () => {
        const since = performance.now();
        save();
        seconds = ((await nextPass(watching)) - since) / 1000;
      }, watching.process.pid);
      return { seconds, cpu };
    },
  };
  const runs = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  try {
    await nextPass(watching);
    await sleep(SETTLING_MS);
    for (const run of Object.values(contenders)) await run();
    for (let round = 0; round < Number(values.rounds); round++)
      for (const [name, run] of Object.entries(contenders)) runs[name].push(await run());
  } finally {
    await watching.stop();
  }
  const [baseline] = Object.values(runs);
  for (const [name, own] of Object.entries(runs)) {
    const [wall, cpu] = ['seconds', 'cpu'].map((field) => {
      const [theirs, mine] = [baseline, own].map((all) => median(all.map((run) => run[field])));
      return `${mine.toFixed(3)} s (${(theirs / mine).toFixed(2)}x)`;
    });
    console.log(`One test after an edit, ${name}: ${wall}, CPU ${cpu}`);
  }
}

/** Has a Node process write its memory, after a full collection, to a file on each SIGUSR2. */
const MEMORY_REPORTER = `import { appendFileSync } from 'node:fs';
process.on('SIGUSR2', () => { gc(); gc(); appendFileSync(import.meta.filename + '.log', JSON.stringify(process.memoryUsage()) + '\\n'); });`;

async function growth() {
  const body = 'procedure Test is\nbegin\n   null;\nend Test;\n';
  const workspace = await newWorkspace({ 'tests/t0/test.yaml': 'driver: exec\n', 'tests/t0/test.adb': body });
  workspace.write({ 'workspace.json': '{ "libraries": {} }', 'memory.mjs': MEMORY_REPORTER, 'memory.mjs.log': '' });
  const NODE_OPTIONS = `--expose-gc --import ${workspace.path('memory.mjs')}`;
  const watching = new Watching(workspace, [], { env: { NODE_OPTIONS } });
  const samples = () => workspace.read('memory.mjs.log').split('\n').slice(0, -1).map(JSON.parse);
  // A memo that kept each version of these would gain megabytes.
  const filler = (save) => Array.from({ length: 300 }, (_, index) => `"name_${save}_${index}"`).join(' ');
  try {
    await nextPass(watching);
    for (let save = 1; save <= SAVES; save++) {
      writeFileSync(workspace.path('tests/t0/test.adb'), `${body}--  ${filler(save)}\n`);
      await nextPass(watching);
      if (save % 40 !== 0) continue;
      watching.process.kill('SIGUSR2');
      await until(() => samples().length === save / 40, 'the memory is reported');
    }
  } finally {
    await watching.stop();
  }
  const mib = (bytes) => bytes / 2 ** 20;
  const live = samples().map(({ heapUsed, external }) => mib(heapUsed + external));
  const list = (all) => all.map((each) => each.toFixed(1)).join(', ');
  console.log(`watch, after every 40 of ${SAVES} saves: ${list(live)} MiB live`);
  console.log(`and ${list(samples().map(({ rss }) => mib(rss)))} MiB resident`);
  // Until the second sample, Node is still compiling.
  if (live.at(-1) - live[1] > MAX_GROWTH_MIB) throw new Error('watch grows.');
}

const SCENARIOS = { loop, growth };
try {
  const unknown = positionals.find((name) => !(name in SCENARIOS));
  if (unknown) throw new Error(`There is no scenario ${unknown}. They are: ${Object.keys(SCENARIOS).join(', ')}`);
  for (const name of positionals.length > 0 ? positionals : ['loop']) await SCENARIOS[name]();
} finally {
  removeTempFolders();
}
