// `nx-ada mutate` on the planted faults, against the whole suite for each of them: node tools/bench/mutate.js
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { removeTempFolders, repository } from '../test/support/folders.js';
import { TestWorkspace } from '../test/support/workspace.js';
import { cpuSeconds } from './cpu.js';

const FAULTS = 'tests/faults/planted';

const workspace = TestWorkspace.example('.');
const patches = readdirSync(join(repository, FAULTS));
const mutate = await cpuSeconds(async () => console.log((await workspace.command('nx-ada', ['mutate', FAULTS])).all));

// The suite's time hardly depends on the fault, so every `step`th is run. Pass 1 to run them all.
const step = Number(process.argv[2] ?? 5);
const sample = patches.filter((_, index) => index % step === 0);
let suite = 0;
for (const patch of sample) {
  await workspace.start('git', ['apply', join(FAULTS, patch)], { reject: true });
  // With an empty cache every test runs, and the tests of the run still share their objects.
  rmSync(workspace.path('.nx'), { recursive: true, force: true });
  suite += await cpuSeconds(() => workspace.command('run-tests'));
  await workspace.start('git', ['apply', '--reverse', join(FAULTS, patch)], { reject: true });
}
const [each, whole] = [mutate / patches.length, suite / sample.length];
console.log(`CPU seconds a mutant: ${each.toFixed(2)} with mutate, ${whole.toFixed(2)} with the whole suite.`);
console.log(`mutate is ${(whole / each).toFixed(1)} times as fast.`);
removeTempFolders();
