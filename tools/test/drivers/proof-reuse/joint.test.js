import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { libraryProof } from '../../support/open-library.js';
import { recordedGnatprove } from '../../support/stand-ins.js';
import { each } from '../../support/workspace.js';

/** The recording has no files of messages, which gprbuild writes for each source. All its messages are of one. */
const MESSAGES =
  'cp "$all/$1/stdout.txt" "$all/$1/stderr.txt" .; cat stdout.txt stderr.txt >obj/gnatprove/tills.adb.stdout';

/** Proves the units of a split. In their joint run, gnatprove ends with these commands. */
async function proveUnits(jointly, options = {}) {
  const workspace = libraryProof('open', undefined, { yaml: 'split: units' });
  const log = join(workspace.base, 'gnatprove.log');
  const script = recordedGnatprove(16, log).replace(
    '  cat "$all',
    () => `[ "$1" != open ] || { ${jointly}; }\n  cat "$all`,
  );
  workspace.addTools({ gnatprove: script });
  const results = await workspace.run(options);
  const commands = readFileSync(log, 'utf8').trim().split('\n');
  const proved = commands.map((line) =>
    line
      .match(/\w+(?=\.ad[sb]\b)/g)
      .sort()
      .join(' '),
  );
  const outcomes = ['status', 'message', 'counts', 'proof'].map((field) => each(results, field));
  return { proved: proved.sort(), outcomes, results };
}

const ALL = 'bell bump coins tills';
const EACH_ALONE = ['bell', ALL, 'bump', 'coins', 'tills'];

test('the units of a split share one run of gnatprove, and each gets the result that it gets alone', async () => {
  const [joint, alone] = [await proveUnits(MESSAGES), await proveUnits(`${MESSAGES}; exit 1`)];
  expect([joint.proved, alone.proved]).toEqual([[ALL], EACH_ALONE]);
  expect(joint.outcomes).toEqual(alone.outcomes);
  expect(joint.results.p__tills).toMatchObject({ status: 'FAIL', log: expect.stringContaining('overflow check') });
  expect(joint.results.p__coins.log).not.toContain('overflow check');
});

test('only the units that are due take part', async () => {
  const { proved } = await proveUnits(`${MESSAGES}; rm obj/gnatprove/b*.spark`, { only: ['p__coins', 'p__tills'] });
  expect(proved).toEqual(['coins tills']);
});

test.each([
  ['a message belongs to no unit', 'true', EACH_ALONE],
  ['a report belongs to no unit', `${MESSAGES}; cp obj/gnatprove/coins.spark obj/gnatprove/more.spark`, EACH_ALONE],
  ['it has no report', `${MESSAGES}; rm obj/gnatprove/coins.spark`, [ALL, 'coins']],
  [
    'it drew on a file that its key lacks',
    `${MESSAGES}; echo 'D tills.ads 0 0' >obj/gnatprove/bell.ali`,
    ['bell', ALL],
  ],
])('a unit is proved by itself if %s', async (_, jointly, expected) => {
  expect((await proveUnits(jointly)).proved).toEqual(expected);
});
