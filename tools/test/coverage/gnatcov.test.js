import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { checks, main, unit, WITH_LIBRARY } from '../support/ada.js';
import { testWithTool } from '../support/conditions.js';
import { tempFolder } from '../support/folders.js';
import { libraryGpr } from '../support/projects.js';
import { each, TestWorkspace } from '../support/workspace.js';
import { gnatcovTotals, lcovLines, measure, report, sampleWorkspace } from './support.js';

const withGnatcov = testWithTool('gnatcov');
const at = (level) => ({ backEnd: 'gnatcov', level });
const SLOW_MS = 600_000;

withGnatcov(
  "the totals are those of gnatcov's own merge of the same traces",
  async () => {
    const workspace = TestWorkspace.example('coverage_test/saturating', 'coverage_test/stack', 'coverage_test/queue');
    // Units that no test reaches would be missing from the merge below.
    const reached = /saturating|bounded_(stacks|queues)|spark__exec/;
    const kept = tempFolder();
    const { folder } = await measure(workspace, at('stmt+decision'), { workRoot: kept, cleanup: 'none' });
    const { summary } = await report(workspace, [folder]);
    const files = readdirSync(kept, { recursive: true })
      .filter((path) => path.includes('nx-ada-coverage/'))
      .map((path) => join(kept, path));
    const sids = new Map(
      files.filter((path) => path.endsWith('.sid')).map((path) => [path.split('/').at(-1), `--sid=${path}`]),
    );
    const traces = files.filter((path) => path.endsWith('.srctrace'));
    await workspace.start(
      'gnatcov',
      ['coverage', '--level=stmt+decision', '-axml', '--output-dir=own', ...sids.values(), ...traces],
      { reject: true },
    );
    const ours = Object.entries(summary.files).flatMap(([path, totals]) => (reached.test(path) ? [totals] : []));
    for (const [measured, totals] of Object.entries(gnatcovTotals(workspace.path('own')))) {
      for (const [field, count] of Object.entries(totals))
        expect([measured, field, ours.reduce((sum, file) => sum + file[measured][field], 0)]).toEqual([
          measured,
          field,
          count,
        ]);
    }
    expect(summary.files['libs/sample/src/spark-higher_order.adb'].statements).toMatchObject({ covered: 0, total: 9 });
  },
  SLOW_MS,
);

withGnatcov('a test that does not compile fails, with the true place of its error', async () => {
  const workspace = sampleWorkspace({ 'tests/t1/test.adb': main('Nothing;', ['Calc']) });
  const { t1 } = await workspace.run({ coverage: at('stmt'), only: ['t1'] });
  expect(t1).toMatchObject({ status: 'FAIL', log: expect.stringMatching(/Without instrumentation:[^]*test\.adb:4:/) });
});

withGnatcov(
  'a legacy script that calls gnatcov itself is counted',
  async () => {
    const workspace = TestWorkspace.example();
    workspace.addTools({ gnatprove: '#!/bin/sh\necho "FSF 14.0"\n' });
    workspace.write({
      'lib/python/test_support.py': '',
      'tests/old/test.adb': main('pragma Assert (Negate (1) = -1);', ['SPARK.Saturating']),
      'tests/old/test.gpr': 'with "sparklib"; project Test is for Main use ("test.adb"); end Test;',
      'tests/old/sparklib.gpr': workspace.read('libs/sample/sparklib.gpr.templ'),
      'tests/old/test.py': [
        'import os, subprocess',
        'assert os.environ["coverage"] == "true"',
        'subprocess.run("gnatcov instrument -P test.gpr --level=stmt && gprbuild -p -P test.gpr --src-subdirs=gnatcov-instr"',
        '  " --implicit-with=gnatcov_rts.gpr -cargs -gnata -gnatec=$PWD/spark.adc && ./test", shell=True, capture_output=True, check=True)',
      ].join('\n'),
      'tests/old/spark.adc': 'pragma Ignore_Pragma (SPARK_Mode);',
    });
    const { results, folder } = await measure(workspace, at('stmt'));
    expect(each(results, 'status')).toEqual({ old: 'PASS' });
    await report(workspace, [folder]);
    expect(lcovLines(workspace, true)).toContain('spark-saturating.adb:23');
    expect(lcovLines(workspace, false)).toContain('spark-saturating.adb:10');
  },
  SLOW_MS,
);

withGnatcov(
  'a shared library is measured with the sources that gprbuild takes, or not at all',
  async () => {
    const project = (choice) =>
      libraryGpr('Lib', `for Library_Kind use "relocatable"; ${choice} for Source_Dirs use ("src", More);`);
    const workspace = new TestWorkspace(
      {
        'lib/lib.gpr': project('More := external ("GPR_TOOL");'),
        ...unit('lib/src', 'A', 1),
        ...unit('lib/gprbuild', 'B', 1),
        ...checks('t', 'A.Value = B.Value', ['A', 'B']),
      },
      WITH_LIBRARY,
    );
    await report(workspace, [(await measure(workspace, at('stmt'))).folder]);
    expect(lcovLines(workspace, true)).toEqual(['b.adb:2', 'a.adb:2']);
    workspace.write({
      'lib/lib.gpr': project(
        `T := Project'Target; More := "src"; case T is when "" => null; when others => More := "gprbuild"; end case;`,
      ),
    });
    const { t } = await workspace.run({ coverage: at('stmt') });
    const measured = Object.keys(workspace.record('t').attachments.coverage.files);
    // Release 23 takes the target to be empty.
    expect(t.status === 'PASS' ? measured.join() : t.message).toMatch(/gprbuild\/b\.adb|misses the unit b/);
  },
  SLOW_MS,
);
