import { rmSync } from 'node:fs';
import { testWithTool } from '../support/conditions.js';
import { gpr } from '../support/projects.js';
import { each, TestWorkspace } from '../support/workspace.js';

const withGnatprove = testWithTool('gnatprove');
const LONG = 900_000;

withGnatprove(
  "the example's proofs and profiles pass, and a broken contract fails them, with or without the caches",
  async () => {
    const workspace = TestWorkspace.example(
      'build_test/unchecked',
      'library_proof/arithmetic',
      'library_proof/fold_instance',
    );
    expect(new Set(Object.values(each(await workspace.run(), 'status')))).toEqual(new Set(['PASS']));
    workspace.edit('libs/sample/src/spark-saturating.ads', 'Wide (X) + Wide (Y)', 'Wide (X) - Wide (Y)');
    const broken = await workspace.run();
    expect(broken.library_proof__arithmetic.diff).toMatch(/^\+spark-saturating\.ads:13:.*postcondition might fail/m);
    expect(broken.build_test__unchecked.diff).toMatch(/^\+spark-saturating\.ads:13:.*postcondition might fail/m);
    expect(each(await workspace.run({ noCache: true }), 'diff')).toEqual(each(broken, 'diff'));
  },
  LONG,
);

withGnatprove(
  'sessions are made, made again alike and replayed, and a replay without them is an ERROR',
  async () => {
    const workspace = new TestWorkspace({
      'tests/t/test.yaml': 'driver: proof\nreplay: session\nsession_opt: {steps: 1000}',
      'tests/t/test.gpr':
        'project Test is for Object_Dir use "obj"; package Prove is for Proof_Dir use "proof"; end Prove; end Test;',
      'tests/t/p.ads':
        "package P with SPARK_Mode is function Half (X : Natural) return Natural is (X / 2) with Post => Half'Result <= X; end P;",
    });
    const options = { provers: ['z3'] };
    expect((await workspace.run({ updateSessions: true, ...options })).t.status).toBe('PASS');
    await workspace.commit();
    await workspace.run({ updateSessions: true, ...options });
    expect(await workspace.git('status', '--short')).toBe('');
    expect(await workspace.git('ls-files', 'tests/t/proof')).toMatch(
      /^(tests\/t\/proof\/sessions\/\w+\/why3session\.xml\n?)+$/,
    );
    expect((await workspace.run(options)).t).toMatchObject({ status: 'PASS', cached: false, counts: { unproved: 0 } });
    rmSync(workspace.path('tests/t/proof'), { recursive: true });
    expect((await workspace.run(options)).t.status).toBe('ERROR');
  },
  LONG,
);

withGnatprove(
  "a project's branch for gnatprove is the one that is staged",
  async () => {
    const workspace = new TestWorkspace(
      {
        'lib/lib.gpr': `project Lib is Tool := external ("GPR_TOOL", "none"); for Source_Dirs use (Tool); end Lib;`,
        'lib/gnatprove/p.ads': 'package P with SPARK_Mode is function Next (X : Integer) return Integer is (X); end P;',
        'tests/t/test.yaml': 'driver: proof\nlibrary: lib',
      },
      { libraries: { lib: { project: 'lib/lib.gpr' } } },
    );
    expect((await workspace.run()).t.status).toBe('PASS');
  },
  LONG,
);

withGnatprove(
  'an aggregated project is proved, and nothing is written beside a project on the search path',
  async () => {
    const workspace = new TestWorkspace({
      'tests/t/test.yaml': 'driver: proof',
      'tests/t/test.gpr': gpr('Test', 'for Project_Files use ("../../part/*.gpr");', [], 'aggregate'),
      'part/part.gpr': gpr('Part', 'for Object_Dir use "obj";', ['found']),
      'part/wrong.adb': 'with A; procedure Wrong with SPARK_Mode is begin pragma Assert (A.One = 2); end Wrong;',
      'path/found.gpr': gpr('Found', 'for Object_Dir use "obj";'),
      'path/a.ads': 'package A with SPARK_Mode is function One return Integer is (1); end A;',
    });
    workspace.env.GPR_PROJECT_PATH = workspace.path('path');
    expect((await workspace.run()).t.diff).toMatch(/^\+wrong\.adb:1:\d+: .*assertion might fail/m);
    expect([workspace.has('part/obj'), workspace.has('path/obj')]).toEqual([false, false]);
  },
  LONG,
);
