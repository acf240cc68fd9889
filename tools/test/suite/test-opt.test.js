import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { decodeText } from '#src/files/read.js';
import { readTestOpt } from '#src/suite/test-opt.js';
import { sharedData, testWithSharedData } from '../support/conditions.js';

const decide = (text, tags = ['linux']) =>
  readTestOpt(decodeText(Buffer.from(text), 'test.opt'), 'test.opt', (tag) =>
    tags.some((each) => each.toLowerCase() === tag),
  );

test.each([
  ['ALL XFAIL known', { skip: false, xfail: true, message: 'known' }],
  ['linux SKIP slow -- remark', { skip: true, xfail: true, message: 'slow' }],
  ['linux,!NT DEAD gone', { skip: true, xfail: false, message: 'gone' }],
  ['ALL DEAD\nlinux', { skip: false, xfail: false }],
  ['linux DEAD\nALL RLIMIT 10', { skip: false }],
  ['ALL XFAIL general\nlinux XFAIL first\nlinux XFAIL second', { message: 'first' }],
  [
    'linux,gnatprove REQUIRED get it\nALL XFAIL',
    { skip: true, xfail: false, message: 'get it', lacking: ['gnatprove'] },
  ],
  ['\ufeffNT DEAD\r\n', { skip: false }],
])('%j', (text, control) => {
  expect(decide(text)).toMatchObject(control);
});

test('a mistake names its line and the fix', () => {
  expect(() => decide('\nALL XFIAL oops')).toThrow('test.opt:2: unknown command "XFIAL". Did you mean XFAIL?');
  expect(() => decide('# comment')).toThrow(/test\.opt:1: .*Comments start with "--"/);
});

test('lines that do not apply, comments, case and line endings change nothing', () => {
  const line = fc.tuple(
    fc.constantFrom('ALL', 'linux', '!NT', 'linux,!coq'),
    fc.constantFrom('DEAD', 'SKIP', 'XFAIL', 'NOTE', 'REQUIRED'),
    fc.nat(9),
  );
  const property = fc.property(
    fc.array(line, { maxLength: 5 }),
    fc.constantFrom('\n', '\r\n', '\r'),
    (lines, ending) => {
      const plain = lines.map((words) => words.join(' '));
      const noisy = plain.flatMap((text) => [`${text.toLowerCase()}  -- why`, '', 'NT DEAD elsewhere']);
      expect(decide(noisy.join(ending))).toEqual(decide(plain.join('\n')));
    },
  );
  fc.assert(property, { seed: 4, numRuns: 300 });
});

testWithSharedData("agrees with e3's own parser, but for a byte order mark and unknown commands", () => {
  const differences = { 'byte order mark': 0, 'unknown command': 0 };
  const cases = JSON.parse(readFileSync(join(sharedData, 'opt-cases.json'), 'utf8'));
  for (const { text, discriminants, expected } of cases) {
    let control;
    try {
      control = decide(text, discriminants);
    } catch (error) {
      if (expected.error) expect(error.message).toContain(`test.opt:${expected.line}:`);
      else {
        expect(error.message).toContain('unknown command');
        differences['unknown command']++;
      }
      continue;
    }
    if (text.startsWith('\ufeff')) differences['byte order mark']++;
    else {
      expect({ text, ...control, message: control.message || null }).toMatchObject({
        skip: expected.skip,
        xfail: expected.xfail,
        message: expected.message || null,
      });
    }
  }
  expect(differences['byte order mark'] + differences['unknown command']).toBeLessThan(cases.length / 20);
});
