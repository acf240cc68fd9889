import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { checks, libraryProject, unit, WITH_LIBRARY } from '../support/ada.js';
import { wrapped } from '../support/stand-ins.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

/** Returns what gives the library bodies compiled since it was last called. */
function watchCompiler(workspace) {
  const log = join(workspace.base, 'compiled');
  workspace.addTools({ gprbuild: wrapped('gprbuild').replace(/^exec (.*) "\$@"/m, `exec $1 "$@" -v >> '${log}'`) });
  return () => {
    const compiled = [...readFileSync(log, 'utf8').matchAll(/ -c .*\/src\/(\w+)\.adb$/gm)].map(([, name]) => name);
    rmSync(log);
    return compiled.sort();
  };
}

test('each unit is compiled once, and again only when something that it read has changed', async () => {
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': libraryProject(),
      ...unit('lib/src', 'A', 'B.Value', ['B']),
      ...unit('lib/src', 'B', 1),
      ...unit('lib/src', 'C', 1),
      ...checks('one', 'A.Value = C.Value', ['A', 'C']),
      ...checks('two', 'A.Value = 1', ['A']),
      ...checks('three', 'C.Value = 1', ['C']),
    },
    WITH_LIBRARY,
  );
  const compiled = watchCompiler(workspace);
  await workspace.run({ cores: 1 });
  expect(compiled()).toEqual(['a', 'b', 'c']);

  workspace.edit('lib/src/b.adb', '(1)', '(2)');
  const results = await workspace.run({ cores: 1 });
  expect([ranAfresh(results), each(results, 'status')]).toEqual([
    ['one', 'two'],
    { one: 'FAIL', two: 'FAIL', three: 'PASS' },
  ]);
  expect(compiled()).toEqual(['b']);

  await workspace.run({ noCache: true, only: ['three'] });
  expect(compiled()).toEqual(['c']);
});

test('two profiles that differ by one file of pragmas share no object', async () => {
  const project = `with "lib"; project Test is for Main use ("test.adb"); for Object_Dir use "obj";
    package Builder is for Global_Configuration_Pragmas use "profile.adc"; end Builder; end Test;`;
  const profile = (name, policy) => ({
    [`tests/${name}/test.yaml`]: 'driver: exec',
    [`tests/${name}/test.gpr`]: project,
    [`tests/${name}/profile.adc`]: `pragma Assertion_Policy (${policy});`,
    [`tests/${name}/test.adb`]: `with Refuse; procedure Test is begin Refuse; end Test; -- ${name}`,
  });
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': libraryProject(),
      'lib/src/refuse.adb': 'procedure Refuse is begin pragma Assert (False); end Refuse;',
      ...profile('a', 'Ignore'),
      ...profile('b', 'Check'),
      ...profile('c', 'Ignore'),
    },
    WITH_LIBRARY,
  );
  const compiled = watchCompiler(workspace);
  expect(each(await workspace.run({ cores: 1 }), 'status')).toEqual({ a: 'PASS', b: 'FAIL', c: 'PASS' });
  expect(compiled()).toEqual(['refuse', 'refuse']);
});

test('after random edits, the cached verdicts are those of a run with every cache off', async () => {
  const UNITS = ['A', 'B', 'C', 'D'];
  /** A unit's value is its spec's constant, its body's number and the values of some later units, modulo 2. */
  const filesOf = (name, { constant, number, uses, form }) => {
    const used = UNITS.filter((other, index) => other > name && uses & (1 << index));
    const sum = `(K + ${[number, ...used.map((other) => `${other}.Value + ${other}.K`)].join(' + ')}) mod 2`;
    const file = `lib/src/${name.toLowerCase()}`;
    const clauses = used.map((other) => `with ${other};`).join(' ');
    const body = `function Value return Integer is begin return ${form === 'broken' ? '"x"' : sum}; end Value;`;
    return {
      [`${file}.ads`]: `package ${name} is K : constant := ${constant}; function Value return Integer ${form === 'inline' ? 'with Inline_Always' : ''}; end ${name};`,
      [`${file}.adb`]:
        form === 'separate'
          ? `package body ${name} is function Value return Integer is separate; end ${name};`
          : `${clauses} package body ${name} is ${body} end ${name};`,
      ...(form === 'separate' && { [`${file}-value.adb`]: `${clauses} separate (${name}) ${body}` }),
    };
  };
  const state = Object.fromEntries(
    UNITS.map((name) => [name, { constant: 0, number: 0, uses: 0b1010, form: 'plain' }]),
  );
  const tests = Object.assign({}, ...['A', 'B', 'C'].map((name) => checks(name, `${name}.Value = 0`, [name])));
  const workspace = new TestWorkspace({ 'lib/lib.gpr': libraryProject(), ...tests }, WITH_LIBRARY);
  const change = fc.oneof(
    fc.record({ constant: fc.nat(1) }),
    fc.record({ number: fc.nat(1) }),
    fc.record({ uses: fc.nat(15) }),
    fc.record({ form: fc.constantFrom('plain', 'inline', 'separate', 'broken', 'deleted') }),
  );
  const edits = fc.sample(fc.tuple(fc.constantFrom(...UNITS), change), {
    seed: Number(process.env.SEED ?? 11),
    numRuns: Number(process.env.EDITS ?? 14),
    unbiased: true,
  });
  const seen = new Set();
  for (const [name, edit] of edits) {
    Object.assign(state[name], edit);
    rmSync(workspace.path('lib/src'), { recursive: true, force: true });
    for (const present of UNITS.filter((each) => state[each].form !== 'deleted'))
      workspace.write(filesOf(present, state[present]));
    const cached = await workspace.run();
    expect([state, each(cached, 'status')]).toEqual([state, each(await workspace.run({ noCache: true }), 'status')]);
    for (const { status, cached: wasCached } of Object.values(cached)) seen.add(`${status} ${wasCached}`);
  }
  expect([...seen].sort()).toEqual(['FAIL false', 'PASS false', 'PASS true']);
});
