// How often `nx-ada perf compare` is right: node tools/bench/perf-compare.js [runs] [folder for the reports]
import { join, resolve } from 'node:path';
import { removeTempFolders } from '../test/support/folders.js';
import { TestWorkspace } from '../test/support/workspace.js';

const runs = Number(process.argv[2] ?? 20);
const workspace = TestWorkspace.example();
const folder = resolve(process.argv[3] ?? workspace.base);

/** Three kinds of work: divisions, calls with contracts, and allocation. 110 turns are 10% more than 100. */
const source = (turns) => `with Ada.Unchecked_Deallocation, Expect, SPARK.Fast_Arith, SPARK.Saturating;
procedure Speed is
   type Cell is access Integer;
   procedure Free is new Ada.Unchecked_Deallocation (Integer, Cell);
   Result : Integer := 0 with Volatile;
   procedure Divide is begin
      for N in 1 .. ${turns} loop Result := SPARK.Fast_Arith.Gcd (832_040, 514_229); end loop;
   end Divide;
   procedure Call is begin
      for N in 1 .. ${turns} loop Result := SPARK.Saturating.Add (N, 7); end loop;
   end Call;
   procedure Allocate is C : Cell; begin
      for N in 1 .. ${turns} loop C := new Integer'(N); Free (C); end loop;
   end Allocate;
begin
   Expect.Benchmark ("divide", Divide'Access, Iterations => 300);
   Expect.Benchmark ("call", Call'Access);
   Expect.Benchmark ("allocate", Allocate'Access, Iterations => 300);
end Speed;
`;

async function report(name, turns) {
  const file = join(folder, `${name}.csv`);
  workspace.write({ 'tests/speed/test.yaml': 'driver: expect', 'tests/speed/speed.adb': source(turns) });
  const { exitCode, all } = await workspace.command('run-tests', [`--perf-report=${file}`]);
  if (exitCode !== 0) throw new Error(all);
  return file;
}

const compare = (base, next) => workspace.command('nx-ada', ['perf', 'compare', base, next]);

let [quiet, flagged, rows] = [0, 0, 0];
let base = await report('same-0', 100);
for (let run = 1; run <= runs; run++) {
  const planted = await compare(base, await report(`slower-${run}`, 110));
  const same = await report(`same-${run}`, 100);
  if ((await compare(base, same)).exitCode === 0) quiet++;
  if (planted.exitCode === 1) flagged++;
  rows += planted.stdout.match(/^SLOWER/gm)?.length ?? 0;
  base = same;
}
console.log(`Unchanged code: quiet in ${quiet} runs of ${runs}.`);
console.log(`10% more work: flagged in ${flagged} runs of ${runs}, and in ${rows} rows of ${3 * runs}.`);
removeTempFolders();
