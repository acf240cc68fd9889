import type { z } from 'zod';
import { differences, OutputMismatch } from '../../baseline/compare.js';
import { commonFields } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';
import { gnat } from '../../toolchain/gnat.js';
import { gnatprove } from '../../toolchain/gnatprove.js';
import type { Driver } from '../driver.js';

const schema = mapping(commonFields);

/** Expects no output from tools that always print, so a runner that passes it would pass anything. */
export const versions: Driver<z.output<typeof schema>> = {
  name: 'versions',
  description: 'The sentinel: it always fails, and its output holds the versions of the tools.',
  target: 'test',
  schema,
  defaultTimeout: 300,
  mustFail: true,

  needs: () => ({ tools: [gnat], optionalTools: [gnatprove] }),

  async run(_, run) {
    const compiler = await run.exec('gcc', ['-c', '-gnatv', 'always_fail.adb'], { anyStatus: true });
    const prover = await run.setting.tools.find(gnatprove);
    const output = `${run.text(compiler)}--\n${prover?.version ?? 'gnatprove is not on PATH'}\n`;
    const diff = await differences('', output, 'program');
    if (diff !== undefined) throw new OutputMismatch(diff);
  },
};
