// The figures of docs/diff.md. Usage: node tools/bench/diff.js needle|evaluator|scale|programs [sub_iterations]
import { crossCheck } from '../test/drivers/diff/support/cross-check.js';
import { logOf, runDiff } from '../test/drivers/diff/support/diff-test.js';
import { NEEDLE, packages } from '../test/drivers/diff/support/packages.js';
import { randomPackages } from '../test/drivers/diff/support/random-ada.js';
import { removeTempFolders } from '../test/support/folders.js';
import { TestWorkspace } from '../test/support/workspace.js';
import { cpuSeconds } from './cpu.js';

async function measured(label, work) {
  let figures;
  const seconds = await cpuSeconds(async () => (figures = await work()));
  console.log(label, { ...figures, cpuSeconds: Number(seconds.toFixed(1)) });
}

const benchmarks = {
  async needle() {
    for (const settings of [{ oracle: 'solver' }, { oracle: 'run', samples: 1_000_000 }]) {
      await measured(settings.oracle, async () => (await runDiff(settings, packages(NEEDLE))).records['Needle (X)']);
    }
  },

  async evaluator() {
    // Later functions call earlier ones, so a long package makes very large terms. One of those is enough.
    const long = { seed: 1, functions: 88, subIterations: 500 };
    const short = [2, 3, 4, 5, 6].map((seed) => ({ seed, functions: 30, subIterations: 100 }));
    for (const { seed, ...rest } of [...short, long]) {
      const size = { ...rest, iterations: 10, samples: 10, solverStride: 25 };
      await measured(`seed ${seed}`, async () => {
        const { mismatches, ...tally } = await crossCheck({ seed, ...size });
        return { ...tally, mismatches: mismatches.length, first: mismatches[0] };
      });
    }
  },

  async scale() {
    for (const functions of [11, 110]) {
      const unlike = randomPackages(9, functions);
      const copy = (kind) => [`right.${kind}`, unlike[`left.${kind}`].replace(/(?<=package (body )?)left/, 'right')];
      const alike = { ...unlike, ...Object.fromEntries(['ads', 'adb'].map(copy)) };
      for (const [label, sources] of Object.entries({ alike, unlike }))
        await measured(
          `${functions} functions, ${label}`,
          async () => (await runDiff({ generate: {} }, sources)).counts,
        );
    }
  },

  async programs() {
    const workspace = TestWorkspace.example('diff_test/arith');
    const yaml = 'tests/diff_test/arith/test.yaml';
    workspace.write({
      [yaml]: workspace
        .read(yaml)
        .replace(/iterations: 20, sub_iterations: 5/, `iterations: 500, sub_iterations: ${process.argv[3] ?? 20}`),
    });
    await measured('the example', async () => {
      const { diff_test__arith: result } = await workspace.run();
      const log = logOf(workspace, result.name);
      const askedZ3 = log.filter(({ symbolic }) => symbolic?.queries > 0).length;
      return { status: result.status, ...result.counts, askedZ3, largest: Math.max(...log.map(({ size }) => size)) };
    });
  },
};

const chosen = benchmarks[process.argv[2]];
if (!chosen) throw new Error(`Name one of: ${Object.keys(benchmarks).join(', ')}`);
await chosen().finally(removeTempFolders);
