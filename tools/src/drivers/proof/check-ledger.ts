import { basename } from 'node:path';
import { checkMessagesIn, gistOf, messageLine, oneEachOf, type CheckMessage } from '../../baseline/check-messages.js';
import { OutputMismatch, textOf } from '../../baseline/compare.js';
import { entryText, fileOf, keyOf, ledgerOf, ledgerText, readLedger, type Ledger } from '../../baseline/ledger.js';
import { TestError } from '../../errors.js';
import { remember } from '../../files/memo.js';
import type { Gap } from '../../report/assurance.js';
import { fewOf } from '../../report/console.js';
import { failAnalysis, type Analysis } from '../../steps/analyse.js';
import { baselineLabel, baselineName, proposal, readBaseline } from '../../steps/check-baseline.js';
import { SourceNames } from '../../steps/source-names.js';
import type { TestRun } from '../../steps/test-run.js';
import { ownBaselineName } from '../../suite/test-case.js';

const ENTRIES_NAMED = 3;

/** A baseline may be gnatprove's own messages. The checks that it lists stay known wherever their lines have moved to. */
function knownFromMessages(baseline: string, gaps: readonly Gap[]): Ledger {
  const identity = ({ file, column, message }: CheckMessage): string =>
    `${basename(file)}:${column}: ${gistOf(message)}`;
  const isListed = oneEachOf(checkMessagesIn(baseline).map(identity));
  // Those that have not moved are matched first.
  const unproved = gaps.filter(({ standing }) => standing === 'unproved');
  return ledgerOf(
    [false, true].flatMap((moved) => unproved.filter((gap) => gap.isNew === moved && isListed(identity(gap)))),
  );
}

/** The entries that count more in `after`, and under each the places that it stands for. */
function diffOf(before: Ledger, after: Ledger, added: readonly Gap[]): string {
  const byEntry = new Map<string, Gap[]>();
  for (const gap of added) remember(byEntry, keyOf(gap), () => []).push(gap);
  const lines = [...byEntry.keys()]
    .sort()
    .flatMap((key) => [
      ...(before.has(key) ? [`-${entryText(key, before.get(key) ?? 0)}`] : []),
      `+${entryText(key, after.get(key) ?? 0)}`,
      ...(byEntry.get(key) ?? []).map((gap) => `    ${messageLine(gap)}${gap.reason ? ` (${gap.reason})` : ''}`),
    ]);
  return textOf(['--- ledger', '+++ proof', ...lines]);
}

/** The entries of `known` that count less now. A ledger that the units of a split share also lists the other units'. */
function closedEntries(run: TestRun, known: Ledger, current: Ledger): string[] {
  const { test } = run.setting;
  const unitFiles = baselineName(run) === ownBaselineName(test) ? undefined : test.variant?.files;
  return [...known].flatMap(([key, count]) => {
    const closed = count - (current.get(key) ?? 0);
    return closed > 0 && (unitFiles?.includes(fileOf(key)) ?? true) ? [entryText(key, closed)] : [];
  });
}

/** The ledger is made from gnatprove's reports, so a check that is only in its messages would pass unseen. */
function refuseUnreported({ output, unproved }: Analysis, names: SourceNames): void {
  const printed = checkMessagesIn(output).filter(({ file }) => names.unitIn(file));
  const places = [...new Set(printed.map(({ file, line, column }) => `${file}:${line}:${column}`))];
  if (places.length <= unproved.length) return;
  throw new TestError(
    `gnatprove's reports hold ${unproved.length} unproved checks, but its messages name more: ${fewOf(places)}. ` +
      'Prove those, or use a release whose .spark files list them.',
  );
}

/** Fails a library's proof for anything that is not proved and that its ledger does not list. */
export function checkLedger(run: TestRun, analysis: Analysis): void {
  const gaps = run.findings.proof?.gaps ?? [];
  const names = new SourceNames(run);
  refuseUnreported(analysis, names);
  // An instance's unproved check is the library's own, but what a generic from elsewhere assumes is its author's affair.
  const listed = gaps.filter(({ standing, file }) => standing === 'unproved' || names.isOwn(basename(file)));
  const current = ledgerOf(listed);
  const baseline = readBaseline(run);
  const ledger = readLedger(baseline ?? '', baselineLabel(run, baselineName(run)));
  const known = ledger ?? knownFromMessages(baseline ?? '', listed);
  // Checks of one entry cannot be told apart, so all of them are new when there is one too many.
  const grown = [...current].filter(([key, count]) => count > (known.get(key) ?? 0));
  const grownKeys = new Set(grown.map(([key]) => key));
  for (const gap of listed) gap.isNew = grownKeys.has(keyOf(gap));
  // A machine with the provers that were left out can only prove more, which a ledger allows.
  run.unfitToRecord = undefined;
  const proposed = proposal(run, current.size > 0 ? ledgerText(current) : '');

  const closed = ledger ? closedEntries(run, ledger, current) : closedMessages(baseline ?? '', known);
  if (closed.length > 0)
    run.note(`good news, now proved or gone: ${fewOf(closed, ENTRIES_NAMED)}. "nx-ada accept" updates the ledger`);
  if (grown.length === 0) {
    if (closed.length > 0) run.stricterBaseline = proposed;
    return;
  }
  const entries = grown.map(([key, count]) => entryText(key, count)).sort();
  const message =
    `${ledger ? 'not in the ledger' : 'the test has no ledger yet for'}: ${fewOf(entries, ENTRIES_NAMED)}. ` +
    'Prove it, or record it with "nx-ada accept"';
  const added = listed.filter(({ isNew }) => isNew);
  failAnalysis(analysis, new OutputMismatch(diffOf(known, current, added), proposed, message));
}

function closedMessages(baseline: string, known: Ledger): string[] {
  const closed = checkMessagesIn(baseline).length - [...known.values()].reduce((sum, count) => sum + count, 0);
  return closed > 0 ? [`${closed} of the baseline's checks`] : [];
}
