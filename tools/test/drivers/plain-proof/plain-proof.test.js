import { testWithTool } from '../../support/conditions.js';
import { compareWithPlain } from './support/compare.js';
import { randomWorkspace } from './support/random-workspace.js';

const count = Number(process.env.PROOF_SEEDS ?? 3);
const first = Number(process.env.PROOF_FIRST_SEED ?? 1);
const seeds = Array.from({ length: count }, (_, index) => first + index);

testWithTool('gnatprove').each(seeds)(
  "the proofs of workspace %i have plain gnatprove's checks and outcomes",
  async (seed) => {
    const { checks, differences } = await compareWithPlain(randomWorkspace(seed)).catch((error) => ({
      checks: [],
      differences: [error.stack],
    }));
    const having = (wanted) => checks.filter(({ outcome }) => outcome === wanted).length;
    // Jest says nothing until the file ends, which with many seeds takes long.
    process.stderr.write(
      `workspace ${seed}: ${checks.length} checks, ${having('unproved')} unproved, ${having('justified')} justified, ` +
        `${differences.length} differences\n${differences.map((line) => `  ${line}\n`).join('')}`,
    );
    expect(differences).toEqual([]);
  },
  900_000,
);
