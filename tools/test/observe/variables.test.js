import fc from 'fast-check';
import { variablesNamedIn } from '#src/toolchain/named-variables.js';
import { inputOf } from '#src/files/input-file.js';
import { checks } from '../support/ada.js';
import { scriptTest, wrapped } from '../support/stand-ins.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

const ADA = ['Ada.Environment_Variables'];
const valueOf = (name) => `Ada.Environment_Variables.Value (${name}, "none")`;
const STATIC_PROJECT = `project Test is for Main use ("test.adb"); for Object_Dir use "obj";
  package Compiler is for Switches ("Ada") use ("-gnata"); end Compiler;
  package Binder is for Switches ("Ada") use ("-static"); end Binder;
  package Linker is for Switches ("Ada") use ("-static"); end Linker; end Test;`;

test('a test sees only what is declared, and never a secret that is merely named', async () => {
  const workspace = new TestWorkspace(
    {
      ...scriptTest('t', 'env; : $NAMED'),
      'tests/t/notes.c': 'getenv("IN_C"); getenv("DEPLOY_KEY"); getenv("REPOSITORY");',
      'tests/t/none.gpr': 'abstract project None is X := external ("TOKENIZER", ""); end None;',
    },
    { libraries: {}, env: ['LISTED_TOKEN', 'TZ'], launcher: ['env', 'LAUNCHED_SECRET=seen'] },
  );
  workspace.addTools({ gprbuild: wrapped('gprbuild', ': $OF_WRAPPER') });
  const seen = ['NAMED', 'IN_C', 'TOKENIZER', 'LISTED_TOKEN', 'TZ', 'CPATH', 'OF_WRAPPER'];
  for (const name of seen) workspace.env[name] = 'seen';
  for (const name of ['DEPLOY_KEY', 'HARMLESS', 'NX_TOKEN', 'LC_ALL']) workspace.env[name] = 'canary';
  workspace.env.REPOSITORY = 'https://user:canary@example.org';
  const { t } = await workspace.run();
  expect(t.diff.match(/\w+(?==seen)/g).sort()).toEqual([...seen, 'LAUNCHED_SECRET'].sort());
  expect(JSON.stringify(t)).not.toContain('canary');

  const keyOf = async () => (await workspace.plan()).tickets['tests/t'].test.key;
  const keys = new Set([await keyOf()]);
  for (const name of [...seen, 'HARMLESS']) {
    workspace.env[name] = 'other';
    keys.add(await keyOf());
  }
  expect(keys.size).toBe(seen.length + 1);
});

test('to ask for a withheld variable is an ERROR that says how to let it through, even after a pass', async () => {
  const computed = `${valueOf('"APP_" & "LEVEL"')} /= "2"`;
  const workspace = new TestWorkspace({
    ...checks('dynamic', computed, ADA),
    ...checks('static', computed, ADA),
    'tests/static/test.gpr': STATIC_PROJECT,
    ...checks('secret', `${valueOf('"API_TOKEN"')} = "none"`, ADA),
    ...scriptTest('script', '[ -z "$API_TOKEN" ]'),
    ...scriptTest('shared', 'sh "$TOP/shared.sh"'),
    'shared.sh': '[ "${APP_LEVEL:-0}" = 0 ]',
    'tests/inline/test.yaml': `driver: script\ncommand: [sh, -c, 'test -z "$API_TOKEN"']`,
    ...scriptTest('tool', 'ls > /dev/null'),
  });
  workspace.env.TOP = workspace.root;
  expect(Object.values(each(await workspace.run(), 'status'))).toEqual(Array(7).fill('PASS'));
  Object.assign(workspace.env, { APP_LEVEL: '2', API_TOKEN: 'x', QUOTING_STYLE: 'c' });
  const asking = (name) => ({ status: 'ERROR', message: expect.stringContaining(`add "env": ["${name}"]`) });
  expect(await workspace.run()).toMatchObject({
    dynamic: asking('APP_LEVEL'),
    static: asking('APP_LEVEL'),
    secret: asking('API_TOKEN'),
    script: asking('API_TOKEN'),
    inline: asking('API_TOKEN'),
    shared: asking('APP_LEVEL'),
    tool: { status: 'PASS', cached: true },
  });
  workspace.write({ 'workspace.json': JSON.stringify({ libraries: {}, env: ['APP_LEVEL'] }) });
  expect((await workspace.run({ only: ['dynamic'] })).dynamic.status).toBe('FAIL');
});

test('a variable that all tests get counts only for one that asks for it', async () => {
  const workspace = new TestWorkspace({
    ...checks('asks', `${valueOf('"US" & "ER"')} /= ""`, ADA),
    ...scriptTest('other', ''),
  });
  workspace.env.USER = 'one';
  await workspace.run();
  workspace.env.USER = 'two';
  expect(ranAfresh(await workspace.run())).toEqual(['asks']);
});

test('a name is found in any way of writing it, whatever lies around it', () => {
  const forms = ['"N"', "'N'", '$N', '${N:-x}', '$(N)', '$ENV{N}', 'f("a","N")'];
  const name = fc.stringMatching(/^[A-Za-z_]\w{0,12}$/);
  const around = fc.string({ unit: 'grapheme-ascii' }).map((text) => text.replaceAll('\0', ''));
  fc.assert(
    fc.property(name, fc.constantFrom(...forms), around, around, (word, form, before, after) => {
      const text = `${before} ${form.replace(/N(?!V)/, word)} ${after}`;
      expect(variablesNamedIn(inputOf(text))).toContain(word);
    }),
    { seed: 16 },
  );
  expect(variablesNamedIn(inputOf('PLAIN := "two words";'))).toEqual([]);
});
