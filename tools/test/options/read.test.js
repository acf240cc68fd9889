import fc from 'fast-check';
import { sourcesUnderNx } from '#src/nx/command-line.js';
import { asArguments, readOptions } from '#src/options/read.js';

const underNx = (args, env = {}) => readOptions(sourcesUnderNx(['node', 'nx', 'run-many', ...args], '/w', env));

test.each([
  [['--rewrite'], { rewrite: true }],
  [['--rewrite', 'false'], { rewrite: false }],
  [['--rewrite', ''], { rewrite: false }],
  [['--rewrite', '--no-rewrite'], { rewrite: false }],
  [['--skip-nx-cache', 'project'], { noCache: true }],
  [['--timeoutFactor', '1.5', '--parallel=3'], { timeoutFactor: 1.5, cores: 3 }],
  [['--parallel=3', '--', '--jobs=1'], { cores: 1 }],
  [['--test=007', '--test', 'b'], { flags: { test: ['007', 'b'] } }],
  [['--coverage-level=mcdc'], { coverage: { level: 'stmt+mcdc' } }],
])('under Nx, %j', (args, options) => {
  expect(underNx(args)).toMatchObject(options);
});

test('a flag wins over its variable, and a level in a variable does not turn coverage on', () => {
  expect(underNx(['--disc=a', '--rewrite=false'], { NX_ADA_DISC: 'b', NX_ADA_REWRITE: 'true' })).toMatchObject({
    discriminants: ['a'],
    rewrite: false,
  });
  expect(underNx([], { NX_ADA_COVERAGE_LEVEL: 'mcdc', coverage: '80' }).coverage).toBeUndefined();
});

test('a value that is refused is named with where it came from', () => {
  expect(() => underNx(['--rewrite', 'perhaps'])).toThrow('--rewrite: expected true or false, but found "perhaps"');
  expect(() => underNx([], { NX_ADA_JOBS: 'x' })).toThrow('NX_ADA_JOBS: expected a number');
});

test('the arguments of "To reproduce" give the same options again', () => {
  const word = fc.stringMatching(/^[a-z0-9][a-z0-9.=/*-]{0,6}$/);
  const flag = fc.oneof(
    fc
      .tuple(fc.constantFrom('disc', 'provers', 'sparklib-source', 'test', 'filter', 'seed'), word)
      .map(([name, value]) => `--${name}=${value}`),
    fc.constantFrom(
      '--sparklib-source',
      '--coverage',
      '--coverage-level=decision',
      '--coverage-backend=gcov',
      '--list',
      '--timeout-factor=2',
    ),
  );
  const property = fc.property(fc.array(flag, { maxLength: 6 }), (args) => {
    const options = underNx(args);
    expect(underNx(asArguments(options))).toEqual(options);
  });
  fc.assert(property, { seed: 11, numRuns: 200 });
});
