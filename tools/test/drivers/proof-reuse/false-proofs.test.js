import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { testWithTool } from '../../support/conditions.js';
import { TestWorkspace } from '../../support/workspace.js';

const withGnatprove = testWithTool('gnatprove');
const LONG = 900_000;

/** Declarations, statements and a claim. With the first of each `«true|false»` the claim holds, and with the second not. */
const TWINS = {
  Width: ['type M is mod 2 ** «16|8»; V : M := M (X mod 128);', 'V := V + 128 + 128;', 'V > 200'],
  Precision: ['function G return «Float|Long_Float» with Import, Global => null;', '', 'Long_Float (G) <= 1.0E39'],
  Small: [
    'type F is delta «0.25|0.5» range -8.0 .. 8.0; V : F := (if X > 0 then 1.0 else 0.0);',
    '',
    "F'Succ (V) < 1.5",
  ],
  Text: ['S : constant String := "a«1|2»b";', '', "S (2) = '1'"],
  Aggregate: ['type A is array (1 .. 2) of Integer; V : A := («X, 0|0, X»); W : A := («0, X|X, 0»);', '', 'V (1) = X'],
  Names: ['T1b : Integer := X; T2b : Integer := 0;', '', '«T1b|T2b» = X'],
  Declared: ['«T1b|T2b» : Integer := X; «T2b|T1b» : Integer := 0;', '', 'T1b = X'],
  Theory: ['«E8b|M23b» : Integer := X; «M23b|E8b» : Integer := 0;', '', 'E8b = X'],
  Projection: [
    'type R is record «Projection, Ref|Ref, Projection» : Integer; end record; V : R := (X, 0);',
    '',
    'V.Projection = X',
  ],
  Overloads: [
    'function F (A : «Integer|Boolean») return Integer is (1); function F (A : «Boolean|Integer») return Integer is (2);',
    '',
    'F (X) = 1',
  ],
  Loops: [
    'V : Integer := 0;',
    'L_1 : loop L_2 : loop exit «L_2|L_1»; end loop L_2; V := X; exit; end loop L_1;',
    'V = X',
  ],
  Predicate: [
    'subtype S is Integer with Predicate => S «>|>=» 0; function G return S with Import, Global => null;',
    '',
    'G > 0',
  ],
  Effects: ['V, W : Integer := X; procedure C with Pre => True is begin «W|V» := 0; end C;', 'C;', 'V = X'],
  Assumed: ['', 'pragma «Assume|Assert» (X > 0);', 'X > 0'],
  Cut: ['V : Integer;', 'V := X / 2; pragma «Assert|Assert_And_Cut» (X <= X);', 'V = X / 2'],
  Line: [
    'V : constant Integer := GNAT.Source_Info.Line;«|\n» W : constant Integer := GNAT.Source_Info.Line;',
    '',
    'X > X or V = W',
  ],
  Imported: ['', '', 'Other.Get (X) = X'],
  Hidden: [
    '«|pragma Annotate (GNATprove, Hide_Info, "Expression_Function_Body", Other.Same);»',
    '',
    'Other.Same (X) = X',
  ],
};

function twinFiles(side) {
  const twins = Object.entries(TWINS).filter(([name]) => name !== 'Hidden' || hasHiding());
  const bodies = twins.map(
    ([name, [declarations, statements, claim]]) =>
      `procedure ${name} (X : Integer) with Pre => True is ${declarations} begin ${statements} pragma Assert (${claim}); end ${name};`,
  );
  const choose = (text) => text.replaceAll(/«(.*?)\|(.*?)»/gs, (_, ...sides) => sides[side]);
  return {
    names: twins.map(([name]) => `U.${name}`).sort(),
    files: {
      'lib/u.ads': 'package U with SPARK_Mode, Elaborate_Body is end U;',
      'lib/u.adb': choose(
        `with GNAT.Source_Info, Other; package body U with SPARK_Mode is\n${bodies.join('\n')}\nend U;`,
      ),
      'lib/other.ads': choose(`package Other with SPARK_Mode is function Get (X : Integer) return Integer is («X|0»);
function Same (X : Integer) return Integer is (X); end Other;`),
    },
  };
}

const hasHiding = () => !/version 1\.6/.test(execFileSync('gnatprove', ['--version'], { encoding: 'utf8' }));

const project = (...switches) => `project Lib is for Object_Dir use "obj"; package Prove is for Proof_Dir use "proof";
for Proof_Switches ("Ada") use (${['--steps=200', ...switches].map((each) => `"${each}"`).join(', ')}); end Prove; end Lib;`;

const library = (files) =>
  new TestWorkspace(
    { 'tests/t/test.yaml': 'driver: proof\nlibrary: lib', 'lib/lib.gpr': project('--prover=cvc5'), ...files },
    { libraries: { lib: { project: 'lib/lib.gpr' } } },
  );

function unprovedIn({ status, message, log, proof }) {
  if (status === 'ERROR') throw new Error(`${message}\n${log}`);
  const unproved = proof.gaps.filter(({ standing }) => standing === 'unproved');
  return [...new Set(unproved.map(({ subprogram }) => subprogram))].sort();
}

withGnatprove(
  'the proof of a true claim does not prove its false twin, and serves another clone after a comment',
  async () => {
    const { files, names } = twinFiles(0);
    const workspace = library(files);
    const first = (await workspace.run({ cores: 1 })).t;
    expect(unprovedIn(first)).toEqual([]);
    workspace.write(twinFiles(1).files);
    expect(unprovedIn((await workspace.run({ cores: 1 })).t)).toEqual(names);

    const clone = library({
      ...files,
      'lib/u.ads': `-- Note\n${files['lib/u.ads']}`,
      'lib/other.ads': `\n\n${files['lib/other.ads']}`,
    });
    const { t } = await clone.run({ storeFolder: join(workspace.base, 'store') });
    expect([t.counts, t.ran.subprograms]).toEqual([first.counts, { proved: 0, reused: first.ran.subprograms.proved }]);
  },
  LONG,
);

const FALSE_CLAIM = {
  'lib/p.ads':
    "package P with SPARK_Mode is\nfunction F (X : Integer) return Integer is (X / 2)\nwith Post => F'Result * 2 = X; end P;",
};

const OWN_PROVER = (workspace, script) => ({
  'lib/lib.gpr': project('--prover=own', `--why3-conf=${workspace.base}/bin/own.conf`),
  '../bin/own.conf': `[main]\nmagic = 14\n[prover]\ncommand = "${workspace.base}/bin/own %f"\ndriver = "cvc5_gnatprove"\nname = "own"\nshortcut = "own"\nversion = "1"\n`,
  '../bin/own': `#!/bin/sh\n${script}\n`,
});

/** What makes gnatprove call the false claim proved, and then what ends that. */
const DECEPTIONS = {
  'the fake provers of --benchmark': () => [
    { 'lib/lib.gpr': project('--prover=cvc5', '--benchmark') },
    { 'lib/lib.gpr': project('--prover=cvc5') },
  ],
  'a prover outside the workspace': (workspace) => [
    OWN_PROVER(workspace, 'echo unsat'),
    OWN_PROVER(workspace, 'echo sat'),
  ],
};

withGnatprove.each(Object.keys(DECEPTIONS))(
  'a false proof by %s ends with it',
  async (name) => {
    const workspace = library(FALSE_CLAIM);
    const [deceiving, honest] = DECEPTIONS[name](workspace);
    workspace.write(deceiving);
    expect(unprovedIn((await workspace.run()).t)).toEqual([]);
    workspace.write({ ...honest, 'lib/p.ads': `\n${FALSE_CLAIM['lib/p.ads']}` });
    expect(unprovedIn((await workspace.run()).t)).toEqual(['P.F']);
  },
  LONG,
);

withGnatprove(
  'a false proof by a forged session ends with it',
  async () => {
    const workspace = library(FALSE_CLAIM);
    await workspace.start('gnatprove', ['-P', 'lib/lib.gpr']);
    rmSync(workspace.path('lib/obj'), { recursive: true });
    const [folder] = readdirSync(workspace.path('lib/proof/sessions'));
    const session = `lib/proof/sessions/${folder}/why3session.xml`;
    workspace.write({ [session]: workspace.read(session).replaceAll(/status="\w+"/g, 'status="valid"') });
    expect(unprovedIn((await workspace.run()).t)).toEqual([]);
    rmSync(workspace.path('lib/proof'), { recursive: true });
    expect(unprovedIn((await workspace.run()).t)).toEqual(['P.F']);
  },
  LONG,
);

withGnatprove(
  'a proof of one line does not prove the line that takes its place',
  async () => {
    const workspace = library({
      ...FALSE_CLAIM,
      'tests/t/test.yaml': 'driver: proof\nlibrary: lib\nswitches: [--limit-line=p.ads:3]',
    });
    workspace.write({ 'lib/p.ads': `\n${FALSE_CLAIM['lib/p.ads']}` });
    expect(unprovedIn((await workspace.run()).t)).toEqual([]);
    workspace.write(FALSE_CLAIM);
    expect(unprovedIn((await workspace.run()).t)).toEqual(['P.F']);
  },
  LONG,
);
