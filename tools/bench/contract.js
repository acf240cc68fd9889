// Counts the checked calls that a contract test makes in a CPU second, compiling included.
// Usage: node tools/bench/contract.js [samples]    (default: 10000, which is ten times the driver's default)
import { contractTest } from '../test/drivers/contract/support.js';
import { removeTempFolders } from '../test/support/folders.js';
import { TestWorkspace } from '../test/support/workspace.js';
import { cpuSeconds } from './cpu.js';

const samples = Number(process.argv[2] ?? 10_000);
const maxima = Array.from(
  { length: 20 },
  (_, n) =>
    `function Max_${n} (A, B : Integer) return Integer is (Integer'Max (A, B)) with Post => Max_${n}'Result in A | B;`,
);
const TESTS = {
  functions: [{}, { 'p.ads': `package P is ${maxima.join('\n')} end P;` }],
  walks: [{ with: ['SPARK.Bounded_Queues'], declare: 'package P is new SPARK.Bounded_Queues (Integer, 8);' }, {}],
};

for (const [name, [settings, sources]] of Object.entries(TESTS)) {
  const workspace = TestWorkspace.example();
  workspace.write(contractTest(name, { ...settings, samples, sample_seconds: 600 }, sources));
  let result;
  const seconds = await cpuSeconds(async () => (result = (await workspace.run())[name]));
  const calls = result.tables[0].rows.reduce((sum, { cells }) => sum + Number(cells[1]), 0);
  console.log(
    `${name}: ${result.status}, ${calls} calls in ${seconds.toFixed(1)} CPU s, ${Math.round(calls / seconds)} a second`,
  );
}
console.log(`Peak memory of Node: ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB`);
removeTempFolders();
