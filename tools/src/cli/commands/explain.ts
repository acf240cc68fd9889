import { Command } from 'commander';
import { NO_READS, unpackReads } from '../../observe/reads.js';
import type { KeyParts } from '../../plan/keys.js';
import { searchPathOf } from '../../plan/planner.js';
import { printable } from '../../report/console.js';
import { textTable } from '../../report/text-table.js';
import { readLastRecord } from '../../run/record.js';
import { selectExactly } from '../../suite/select.js';
import { openRun, pick, withOptions } from '../options.js';

function changes(before: KeyParts, now: KeyParts): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(now)])].sort().flatMap((label) => {
    if (before[label] === now[label]) return [];
    return [`  ${(!(label in before) ? 'added' : !(label in now) ? 'removed' : 'changed').padEnd(8)} ${label}`];
  });
}

async function explain(name: string, _: unknown, command: Command): Promise<void> {
  const { workspace, entries, planner } = await openRun(command);
  for (const entry of pick(entries, (tests) => selectExactly(tests, [name], 'The argument'))) {
    const plan = await planner.plan(entry);
    const last = readLastRecord(workspace.root, entry.project);
    const reads = unpackReads(last?.reads ?? NO_READS);
    const reread = planner.world.changedAmong(reads, searchPathOf(plan)).map((label) => `  changed  ${label}`);
    const changed = last ? [...changes(last.parts, plan.parts), ...reread] : [];
    const since = `since its last run, which gave ${last?.result.status ?? ''}`;
    const lines = [
      `${entry.test.name} has the key ${plan.key}, which covers:`,
      ...Object.keys(plan.parts)
        .sort()
        .map((label) => `  ${(plan.parts[label] ?? '').slice(0, 8).padEnd(8)} ${label}`),
      ...(reads.size > 0 ? ['Its last run also read, started or looked for:'] : []),
      ...textTable([...reads].map(([label, state]) => ['', state.slice(0, 16), label])),
      ...(last?.result.repeatable === false ? last.result.notes : []),
      ...('decided' in plan ? [`It would not run: ${plan.decided.status}, ${plan.decided.message}`] : []),
      !last
        ? 'It has not run in this workspace.'
        : changed.length === 0
          ? `Nothing has changed ${since}.`
          : `Changed ${since}:`,
      ...changed,
    ];
    console.log(printable(lines.join('\n')));
  }
}

export function explainCommand(): Command {
  return withOptions(new Command('explain'))
    .description("Lists what a test's key covers, what it was seen to read, and what changed since its last run.")
    .argument('<test>', 'its path or name')
    .action(explain);
}
