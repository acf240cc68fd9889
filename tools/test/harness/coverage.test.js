import { traceTest, twins } from '../drivers/trace/support.js';
import { testWithTool } from '../support/conditions.js';
import { TestWorkspace } from '../support/workspace.js';

const bodyLines = twins['account.adb'].split('\n');
const STATEMENTS = ['Balance + A;', 'Balance - A;', 'Down (N - 2);', 'raise Program_Error;'];

for (const backEnd of ['gcov', 'gnatcov']) {
  testWithTool(backEnd)(`${backEnd} counts every case, whether memory is restored or the process is new`, async () => {
    const traces = { t: 'Deposit (1) | (Deposit (2); Withdraw (2); Get) | Withdraw (9) | Down (2) | Get' };
    const workspace = new TestWorkspace(
      {
        'lib/bank.gpr': 'project Bank is for Object_Dir use "obj"; end Bank;',
        'lib/account.ads': twins['account.ads'],
        'lib/account.adb': twins['account.adb'],
        ...traceTest('restored', { with: ['Account'], traces }),
        ...traceTest('forked', {
          with: ['Account', 'Ada.Directories'],
          declare: 'B : Boolean := Exists ("b");',
          traces,
        }),
      },
      { libraries: { bank: { project: 'lib/bank.gpr' } } },
    );
    const results = await workspace.run({ coverage: { level: 'stmt', backEnd } });
    for (const name of ['restored', 'forked']) {
      expect(results[name]).toMatchObject({ status: 'PASS', counts: { passed: 4, inconclusive: 1 } });
      expect(results[name].log.includes('a process of its own')).toBe(name === 'forked');
      const { obligations } = workspace.record(name).attachments.coverage.files['library/bank/account.adb'];
      const hits = STATEMENTS.map((text) => obligations.find(([, line]) => bodyLines[line - 1].includes(text))[5]);
      expect(hits).toEqual([backEnd === 'gcov' ? 2 : 1, 1, 1, 0]);
    }
  });
}
