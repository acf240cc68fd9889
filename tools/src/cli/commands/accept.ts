import { Command } from 'commander';
import { writeBaseline, type ProposedBaseline } from '../../baseline/compare.js';
import { remember } from '../../files/memo.js';
import { printable } from '../../report/console.js';
import { PROPOSED_BASELINE } from '../../run/judge.js';
import { readLastRecord } from '../../run/record.js';
import type { Run } from '../../run/run.js';
import type { RunOptions } from '../../suite/run-options.js';
import { selectMatching } from '../../suite/select.js';
import { EXIT } from '../main.js';
import { openRun, pick } from '../options.js';

interface Proposal extends ProposedBaseline {
  unfit?: string;
  /** The options of the run that made it. */
  conditions: Partial<RunOptions>;
}

async function accept(patterns: string[], _: unknown, command: Command): Promise<void> {
  const run = await openRun(command);
  const { workspace, entries } = run;
  const selected =
    patterns.length > 0 ? pick(entries, (tests) => selectMatching(tests, patterns, process.cwd())) : entries;
  const runs = new Map<string, Promise<Run>>();
  const writes: (() => void)[] = [];
  for (const entry of selected) {
    const { name, folder } = entry.test;
    const last = readLastRecord(workspace.root, entry.project);
    const proposal = last?.attachments[PROPOSED_BASELINE] as Proposal | undefined;
    if (!proposal) continue;
    const { planner } = await remember(runs, JSON.stringify(proposal.conditions), () =>
      run.reopen(proposal.conditions),
    );
    const isCurrent = (await planner.plan(entry)).key === last?.result.key;
    // A test that passed needs nothing, so an old offer of a stricter baseline just lapses.
    if (!isCurrent && last?.result.status !== 'FAIL') continue;
    const refusal = isCurrent ? proposal.unfit : 'its inputs have changed since that run. Run it again.';
    if (refusal === undefined) {
      writes.push(() => {
        const elsewhere = writeBaseline(workspace.root, folder, proposal);
        console.log(
          printable(`${name}: ${proposal.content === null ? 'removed' : 'wrote'} ${proposal.file}${elsewhere}`),
        );
      });
    } else {
      console.error(printable(`${name}: not accepted: ${refusal}`));
      process.exitCode = EXIT.failure;
    }
  }
  // One test's baseline may be among another's inputs, so none is written until all are checked.
  for (const write of writes) write();
  if (writes.length === 0 && !process.exitCode)
    console.log('Nothing to accept: no selected test last failed on its baseline.');
}

export function acceptCommand(): Command {
  return new Command('accept')
    .description(
      'Writes baselines from the last run of each test that differed from its own, without running it again.',
    )
    .argument('[tests...]', 'directories, names or patterns; by default, every test')
    .action(accept);
}
