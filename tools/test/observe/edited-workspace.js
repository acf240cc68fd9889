import { execFileSync } from 'node:child_process';
import { copyFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { checks, libraryProject, unit } from '../support/ada.js';
import { compileC } from '../support/c.js';
import { which } from '../support/conditions.js';
import { writeFiles } from '../support/folders.js';
import { scriptTest } from '../support/stand-ins.js';
import { TestWorkspace } from '../support/workspace.js';

const UNITS = ['A', 'B', 'C'];
const EXPORTED = `package Foreign is
  function Header return Integer with Import, Convention => C;
  function Archived return Integer with Import, Convention => C;
  pragma Linker_Options ("-lanswer");
end Foreign;`;
const SHIM = '#include <unistd.h>\nint main(int count, char **words) { return execv(TARGET, words); }';
const READER =
  '#include <stdio.h>\nint main(int count, char **words) { FILE *f = fopen(words[1], "r"); return f ? getc(f) % 2 : 1; }';

/** A unit's value is its spec's constant, its body's number and the values of some later units, modulo 2. */
function filesOfUnit(name, { constant, number, uses, form }) {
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
}

const unitChange = fc.oneof(
  fc.record({ constant: fc.nat(1) }),
  fc.record({ number: fc.nat(1) }),
  fc.record({ uses: fc.nat(7) }),
  fc.record({
    form: fc.constantFrom('plain', 'plain', 'plain', 'inline', 'inline', 'separate', 'separate', 'broken', 'deleted'),
  }),
);

export const KINDS = ['unit', 'data', 'listing', 'child', 'header', 'archive', 'variable', 'submodule', 'tool'];

/** An edit of each kind. Every test passes while the numbers that it depends on are even. */
export const editOf = (kind) =>
  fc.record({ kind: fc.constant(kind), number: fc.nat(5), name: fc.constantFrom(...UNITS), change: unitChange });

/** A workspace in git whose tests depend on every kind of input, each by another way. */
export class EditedWorkspace extends TestWorkspace {
  units = Object.fromEntries(UNITS.map((name) => [name, { constant: 0, number: 0, uses: 0b110, form: 'plain' }]));

  constructor() {
    super({}, { libraries: { lib: { project: 'lib/lib.gpr' }, base: { project: 'deps/base/base.gpr' } } });
    this.write({
      'lib/lib.gpr': libraryProject(),
      ...checks('upper', 'A.Value = 0', ['A']),
      ...checks('lower', '(C.Value + Pinned.Value) mod 2 = 0', ['C', 'Pinned']),
      ...checks('mixed', '(Foreign.Header + Foreign.Archived) mod 2 = 0', ['Foreign']),
      'tests/mixed/foreign.ads': EXPORTED,
      'tests/mixed/header.c': '#include <level.h>\nint header(void) { return LEVEL; }',
      'tests/mixed/test.gpr': `project Test is for Languages use ("Ada", "C"); for Main use ("test.adb");
        for Object_Dir use "obj"; package Compiler is for Switches ("Ada") use ("-gnata"); end Compiler; end Test;`,
      ...scriptTest('static', '"$SHARED/reader" "$SHARED/data"'),
      ...scriptTest('listing', 'exit $(($(ls "$SHARED/cases" | wc -l) % 2 == 0))'),
      ...scriptTest('parent', 'env -i "$SHARED/child"'),
      ...scriptTest('variable', 'exit $((LEVEL % 2)) # $LEVEL'),
      ...scriptTest('shimmed', 'checker'),
      'shared/cases/0': '',
    });
    compileC(this.path('shared/reader'), READER, '-static', '-s');
    compileC(this.path('bin/checker'), SHIM, `-DTARGET="${this.path('releases/current')}"`);
    this.write({ 'releases/0': '#!/bin/sh\n', 'releases/1': '#!/bin/sh\nexit 1\n' });
    Object.assign(this.env, {
      SHARED: this.path('shared'),
      CPATH: `${this.path('vendor/first')}:${this.path('vendor/second')}`,
      LIBRARY_PATH: this.path('vendor'),
      PATH: `${this.path('bin')}:${this.env.PATH}`,
    });
  }

  static async create() {
    const workspace = new EditedWorkspace();
    const origin = join(workspace.base, 'base');
    writeFiles(origin, { 'base.gpr': 'project Base is end Base;', ...unit('.', 'Pinned', 0) });
    for (const step of ['init -q', 'add -A', 'commit -qm first']) await workspace.git('-C', origin, ...step.split(' '));
    await workspace.commit();
    await workspace.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', origin, 'deps/base');
    for (const kind of KINDS) await workspace.apply({ kind, number: 0, name: 'A', change: {} });
    await workspace.commit();
    return workspace;
  }

  async apply({ kind, number, name, change }) {
    const edits = {
      unit: () => {
        Object.assign(this.units[name], change);
        rmSync(this.path('lib/src'), { recursive: true, force: true });
        this.write({ 'lib/src/.gitkeep': '' });
        for (const present of UNITS.filter((each) => this.units[each].form !== 'deleted'))
          this.write(filesOfUnit(present, this.units[present]));
      },
      data: () => (number === 5 ? this.remove('shared/data') : this.write({ 'shared/data': String(number) })),
      listing: () => {
        const path = `shared/cases/more-${number}`;
        if (number > 0) this.has(path) ? this.remove(path) : this.write({ [path]: '' });
      },
      child: () => {
        this.remove('shared/child');
        if (number < 4) this.write({ 'shared/child': `#!/bin/sh\nexit $((${number} % 2))\n` });
        else copyFileSync(which(number % 2 === 0 ? 'true' : 'false'), this.path('shared/child'));
      },
      // One in the first folder hides the one in the second.
      header: () => {
        if (number < 4) this.remove('vendor/first/level.h');
        this.write({ [`vendor/${number < 4 ? 'second' : 'first'}/level.h`]: `#define LEVEL ${number}\n` });
      },
      archive: () => {
        const object = join(this.base, 'answer.o');
        compileC(object, `int archived(void) { return ${number}; }`, '-c');
        execFileSync('ar', ['rcsD', this.path('vendor/libanswer.a'), object]);
      },
      variable: () => this.write({ '.env': `LEVEL=${(this.env.LEVEL = String(number))}\n` }),
      submodule: async () => {
        this.write(unit('deps/base', 'Pinned', number));
        await this.git('-C', 'deps/base', 'commit', '-qam', 'next', '--allow-empty');
      },
      tool: () => {
        this.remove('releases/current');
        symlinkSync(String(number % 2), this.path('releases/current'));
      },
    };
    await edits[kind]();
  }

  remove(path) {
    rmSync(this.path(path), { force: true });
  }
}
