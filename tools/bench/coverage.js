// The cost of a coverage report: node tools/bench/coverage.js edit | merge | scale
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import { PartsWriter } from '#src/coverage/parts-folder.js';
import { reportCoverage } from '#src/coverage/report/report-coverage.js';
import { checks, libraryProject, WITH_LIBRARY } from '../test/support/ada.js';
import { removeTempFolders, repository, tempFolder } from '../test/support/folders.js';
import { TestWorkspace } from '../test/support/workspace.js';

const CLIENTS = ['stack', 'queue', 'formal_vectors', 'functional_trees', 'c_strings'];

// Nx does not wait for its workers, so their CPU time is seen only by a parent that adopts orphans.
const CPU_OF_TREE = `
import ctypes, os, sys
ctypes.CDLL(None).prctl(36, 1)
status = os.spawnv(os.P_WAIT, sys.argv[1], sys.argv[1:])
try:
    while True: os.wait()
except ChildProcessError: print(sum(os.times()[2:4]))
sys.exit(status)`;

async function timeReport(workspace, title) {
  const nx = [process.execPath, `${repository}/node_modules/nx/dist/bin/nx.js`, 'coverage-report'];
  const { stdout, durationMs } = await workspace.start('python3', ['-c', CPU_OF_TREE, ...nx], { reject: true });
  const cpu = Number(stdout.split('\n').at(-1));
  const cached = /\d+ of \d+ tests came from the cache/.exec(stdout)[0];
  console.log(`${title}: ${cpu.toFixed(1)} CPU s, ${(durationMs / 1000).toFixed(1)} s; ${cached}`);
  return cpu;
}

/** A cold report on 40 tests, against one after an edit to one test. */
async function edit() {
  const workspace = TestWorkspace.example(...CLIENTS.map((name) => `coverage_test/${name}`));
  for (let copy = 1; copy < 40 / CLIENTS.length; copy++) {
    for (const name of CLIENTS) {
      const files = ['test.adb', 'test.gpr', 'test.yaml'];
      const read = (file) => workspace.read(`tests/coverage_test/${name}/${file}`);
      workspace.write(Object.fromEntries(files.map((file) => [`tests/${name}_${copy}/${file}`, read(file)])));
    }
  }
  const cold = await timeReport(workspace, 'Cold');
  const edited = 'tests/stack_1/test.adb';
  workspace.write({ [edited]: workspace.read(edited).replace('Clear (S);', 'Clear (S); Clear (S);') });
  console.log(`The second costs ${((await timeReport(workspace, 'After an edit')) / cold).toFixed(2)} of the first.`);
}

/** A library of 60 units of 200 lines with 6 tests, against ten times as many of both. */
async function scale() {
  const steps = '      if X mod 3 = 0 then\n         X := X + 1;\n      end if;\n      X := X + 2;\n'.repeat(50);
  for (const size of [1, 10]) {
    const workspace = new TestWorkspace({ 'lib/lib.gpr': libraryProject() }, WITH_LIBRARY);
    for (let number = 0; number < 60 * size; number++) {
      const name = `unit_${number}`;
      const body = `function ${name} return Integer is\n   X : Integer := 0;\nbegin\n${steps}   return X;\nend;\n`;
      workspace.write({ [`lib/src/${name}.adb`]: body, ...(number % 10 === 0 && checks(name, `${name} > 0`, [name])) });
    }
    await timeReport(workspace, `${60 * size} units, cold`);
    await timeReport(workspace, `${60 * size} units, again`);
  }
}

/** The worst case: 200 tests that each reach all of 50,000 statements, and each cover their own half. */
async function merge() {
  const method = { backEnd: 'gnatcov', level: 'stmt' };
  const folder = tempFolder();
  const writer = new PartsWriter(folder);
  const paths = Array.from({ length: 100 }, (_, number) => `lib/unit_${number}.adb`);
  const byPath = (make) => Object.fromEntries(paths.map((path) => [path, make(path)]));
  const statement = (_, index) => ['statement', index + 1, 7, index + 1, 30, Math.round(Math.random())];
  for (let test = 0; test < 200; test++) {
    const files = byPath(() => ({ obligations: Array.from({ length: 500 }, statement), exempt: [] }));
    writer.addTest({ name: `test_${test}`, status: 'PASS', failsRun: false, coverage: { ...method, files } });
  }
  const text = '      Total := Total + Step (1);\n'.repeat(500);
  writer.close({ ...method, sources: byPath((path) => ({ path, digest: '', text })), problems: [] });
  await execaNode(fileURLToPath(import.meta.url), ['report', folder], { stdio: 'inherit' });
}

/** In a process of its own, so that the peak is the merge's. */
async function report(folder) {
  const { lines } = await reportCoverage([folder], tempFolder());
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  console.log(lines.find((line) => line.startsWith('All files')));
  console.log(
    `Peak memory ${Math.round(maxRSS / 1024)} MiB, ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} CPU s`,
  );
}

await { edit, merge, report, scale }[process.argv[2] ?? 'edit'](process.argv[3]);
removeTempFolders();
