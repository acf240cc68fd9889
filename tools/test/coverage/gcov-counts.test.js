import { execFileSync } from 'node:child_process';
import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readCounts } from '#src/coverage/gcov/counts.js';
import { tempFolder } from '../support/folders.js';

const PICK = `procedure Pick (Which : Boolean) is
   V : Integer with Volatile;
begin
   if Which then
      V := 1;
   else
      V := 2;
   end if;
end Pick;`;
const [TAKEN, NOT_TAKEN] = ['pick.adb:5', 'pick.adb:7'];
const [VERSION, STAMP, CHECKSUM, FIRST_COUNTER] = [4, 8, 44, 60];

const workDir = tempFolder();
const [first, trace] = ['main.gcda', 'pick.gcda'].map((name) => join(workDir, name));
const tools = { env: process.env, require: () => Promise.resolve({ path: 'gcov' }) };
let written;

beforeAll(() => {
  writeFileSync(join(workDir, 'pick.adb'), PICK);
  writeFileSync(join(workDir, 'main.adb'), 'with Pick; procedure Main is begin Pick (True); end Main;');
  execFileSync('gnatmake', ['-q', 'main', '-cargs', '--coverage', '-largs', '--coverage'], { cwd: workDir });
  execFileSync(join(workDir, 'main'));
  written = readFileSync(trace);
});

async function countsWith(bytes) {
  writeFileSync(trace, bytes);
  const counts = {};
  await readCounts({ workDir, setting: { tools } }, [first, trace], (source, line, count) => {
    counts[`${basename(source)}:${line}`] = count;
  });
  return counts;
}

const changedAt = (offset, ...bytes) => Buffer.from(written).fill(Buffer.from(bytes), offset, offset + bytes.length);

test("a notice of gcov's between two reports does no harm", async () => {
  const tomorrow = new Date(Date.now() + 86_400_000);
  utimesSync(join(workDir, 'pick.adb'), tomorrow, tomorrow);
  expect(await countsWith(written)).toMatchObject({ [TAKEN]: 1, [NOT_TAKEN]: 0 });
});

test('a trace is refused wherever it is cut', async () => {
  for (let length = 0; length < written.length; length++)
    await expect(countsWith(written.subarray(0, length))).rejects.toThrow('pick.gcda is cut short');
});

test.each([
  ['function', CHECKSUM, /pick\.gcda:profile mismatch/],
  ['build', STAMP, /pick\.gcda:stamp mismatch/],
  ['release', VERSION, /not of the compiler's release/],
])('a trace of another %s is refused', async (_, offset, message) => {
  await expect(countsWith(changedAt(offset, ...Buffer.from('*99A')))).rejects.toThrow(message);
});

test('counters that do not add up give no negative count', async () => {
  const counts = await countsWith(changedAt(FIRST_COUNTER + 8, 2));
  expect(counts).toMatchObject({ [TAKEN]: 2, [NOT_TAKEN]: 0 });
});
