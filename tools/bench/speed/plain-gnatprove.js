import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../../test/support/folders.js';
import { measureWithCpu, median } from './measure.js';

/** Each edit moves lines, and stays in place for the next. */
const STEPS = [
  { title: 'Cold' },
  {
    title: 'A statement inserted in one body',
    file: 'lib/src/sums_0.adb',
    change: (text, round) => text.replace('Total := 0;', `Total := ${round + 1};\n      $&`),
  },
  {
    title: 'A comment atop a spec that all units use',
    file: 'lib/src/tables.ads',
    change: (text) => `--  Note\n${text}`,
  },
];

/** What a maintainer runs at a desk: gnatprove on all cores, in a kept folder, with its file cache. */
function plainGnatprove({ root, env }) {
  const cwd = tempFolder();
  cpSync(join(root, 'lib'), join(cwd, 'lib'), { recursive: true });
  mkdirSync(join(cwd, 'cache'));
  const args = ['-P', 'lib/lib.gpr', '-U', '-j0', `--memcached-server=file:${cwd}/cache`];
  return { folder: cwd, run: () => measureWithCpu('gnatprove', args, { cwd, env }) };
}

/** Proves the library of `sparkLibrary` cold and after each edit, with plain gnatprove and with `ours` in turn. */
export async function againstGnatprove(workspace, ours, makeCold, rounds) {
  const runs = STEPS.map(() => ({ plain: [], ours: [] }));
  for (let round = 0; round < rounds; round++) {
    const sides = { plain: plainGnatprove(workspace), ours: { folder: workspace.root, run: ours } };
    makeCold();
    for (const [index, { file, change }] of STEPS.entries()) {
      for (const [name, { folder, run }] of Object.entries(sides)) {
        if (file) writeFileSync(join(folder, file), change(readFileSync(join(folder, file), 'utf8'), round));
        const measured = await run();
        if (measured.exitCode !== 0) throw new Error(measured.output.slice(-3000));
        runs[index][name].push(measured);
      }
    }
  }
  STEPS.forEach(({ title }, index) => {
    const compared = (figure) => {
      const [plain, own] = Object.values(runs[index]).map((all) => median(all.map((run) => run[figure])));
      return `${plain.toFixed(1)} s against ${own.toFixed(1)} s (${(plain / own).toFixed(2)}x)`;
    };
    const [tally] = /Subprograms: .*/.exec(runs[index].ours[0].output) ?? [''];
    console.log(`${title}: plain gnatprove's wall time ${compared('seconds')}, CPU time ${compared('cpu')}. ${tally}`);
  });
}
