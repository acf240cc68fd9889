import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { testWithTool } from '../../support/conditions.js';
import { tempFolder } from '../../support/folders.js';
import { TestWorkspace } from '../../support/workspace.js';
import { readSparkFiles } from '../plain-proof/support/spark-files.js';
import { randomStates } from './support/random-edits.js';

const PACKAGES = Number(process.env.REUSE_PACKAGES ?? 3);
const ROUNDS = Number(process.env.REUSE_ROUNDS ?? 4);
const SEED = Number(process.env.REUSE_SEED ?? 1);

const projectWith = (switches) => `project Lib is for Object_Dir use "obj"; package Prove is for Proof_Dir use "proof";
for Proof_Switches ("Ada") use (${['--prover=cvc5', '--timeout=0', ...switches].map((each) => `"${each}"`).join(', ')});
end Prove; end Lib;`;

const checksUnder = (...folders) =>
  readSparkFiles(folders)
    .flatMap(({ checks }) => checks)
    .map(({ entity, file, line, column, rule, outcome }) => `${entity} ${file}:${line}:${column} ${rule} ${outcome}`)
    .sort();

/** The session that the last plain proof left for a package. Forged, it says that every goal was proved. */
function sessionFiles(lastProof, index, kind) {
  if (kind === 'none') return [];
  const folder = `lib/proof/sessions/u__p${index}__work`;
  const forge = (xml) => xml.toString().replaceAll(/status="\w+"/g, 'status="valid"');
  return readdirSync(join(lastProof, folder)).map((name) => {
    const bytes = readFileSync(join(lastProof, folder, name));
    return [`${folder}/${name}`, kind === 'forged' && name.endsWith('.xml') ? forge(bytes) : bytes];
  });
}

testWithTool('gnatprove')(
  "after random edits, each check has the place and outcome of plain gnatprove's fresh proof",
  async () => {
    const libraries = { lib: { project: 'lib/lib.gpr' } };
    const workspace = new TestWorkspace({ 'tests/t/test.yaml': 'driver: proof\nlibrary: lib' }, { libraries });
    const total = { edits: 0, checks: 0, unproved: 0, proved: 0, reused: 0 };
    let plain;
    for (const { edits, switches, sessions, files } of randomStates(SEED, PACKAGES, ROUNDS)) {
      const all = {
        ...files,
        ...Object.fromEntries(sessions.flatMap((kind, index) => sessionFiles(plain, index, kind))),
        'lib/lib.gpr': `${projectWith(switches)}\n-- ${total.edits + edits.length}`,
      };
      plain = tempFolder(all);
      await execa('gnatprove', ['-P', 'lib/lib.gpr', '-U', '-j1'], { cwd: plain, env: workspace.env });
      rmSync(workspace.path('lib'), { recursive: true, force: true });
      workspace.write(all);
      const { ran } = (await workspace.run({ cleanup: 'none', cores: 1 })).t;
      const expected = checksUnder(plain);
      expect(checksUnder(ran.keptIn, `${ran.keptIn}.libraries`)).toEqual(expected);
      total.edits += edits.length;
      total.checks += expected.length;
      total.unproved += expected.filter((check) => check.endsWith('unproved')).length;
      total.proved += ran.subprograms.proved;
      total.reused += ran.subprograms.reused;
      process.stderr.write(`${JSON.stringify(total)} after ${edits.join(' ')}\n`);
    }
    expect(Math.min(...Object.values(total))).toBeGreaterThan(0);
  },
  3_600_000,
);
