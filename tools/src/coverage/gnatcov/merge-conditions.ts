import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../../errors.js';
import { remove } from '../../files/write.js';
import type { Command } from '../../process/run-process.js';
import { placeOf, type Merged, type MergedFile, type Tally } from '../merge.js';
import { UNDETERMINED, type Kind, type Measured } from '../model.js';
import type { PartsFolder } from '../parts-folder.js';
import { decisionsOf, ownCoverage } from '../totals.js';
import { JointTraces } from './joint-traces.js';

/** By the path of the source, then by place. */
type Conditions = Map<string, Map<number, Tally>>;

const isOutcome = (kind: Kind): boolean => kind === 'true' || kind === 'false';

/** Those that the traces can tell more about: their decision went both ways, and no two tests each show them alone. */
function openConditions(file: MergedFile): Map<number, Tally> {
  const taken = decisionsOf(file).filter((outcomes) => outcomes.every(({ hits }) => hits > 0));
  const isOpen = ({ kind, line, tests }: Tally): boolean =>
    kind === 'condition' &&
    (tests & (tests - 1n)) === 0n &&
    taken.some(([decision]) => decision.line <= line && line <= decision.endLine);
  return new Map(file.tallies.filter(isOpen).map((tally) => [placeOf(tally.kind, tally.line, tally.column), tally]));
}

/** gnatcov passes over a trace that does not fit its source, and exits with 0. */
function refuseLostTraces({ path, tallies }: MergedFile, { obligations }: Measured): void {
  const merged = obligations.filter(([kind, , , , , hits]) => isOutcome(kind) && hits > 0).length;
  if (merged !== tallies.filter(({ kind, hits }) => isOutcome(kind) && hits > 0).length) {
    throw new UsageError(
      `gnatcov cannot merge MC/DC for ${path}: the tests instrumented it in different ways. ` +
        'Give their projects the same Coverage package, or use --level=stmt+decision.',
    );
  }
}

/** The open conditions of a source, each with what gnatcov's merge says of it. */
function verdicts(open: Conditions, path: string, { obligations }: Measured): [Tally, number][] {
  return obligations.flatMap(([kind, line, column, , , hits]) => {
    const tally = open.get(path)?.get(placeOf(kind, line, column));
    return tally ? [[tally, hits]] : [];
  });
}

async function addPairs({ files }: Merged, open: Conditions, traces: JointTraces): Promise<void> {
  const byPath = new Map(files.map((file) => [file.path, file]));
  for await (const [path, measured] of traces.merged(0n)) {
    const file = byPath.get(path);
    if (file && traces.shapesOf(path) === 1) refuseLostTraces(file, measured);
    for (const [tally, hits] of verdicts(open, path, measured)) {
      if (hits === UNDETERMINED) tally.isUndetermined = true;
      else tally.hits = Math.max(tally.hits, hits);
    }
  }
}

/** How many covered conditions have no pair without the tests that have these bits. */
async function lostWithout(tests: bigint, { files }: Merged, open: Conditions, traces: JointTraces): Promise<number> {
  const lost = new Set(
    files
      .flatMap(({ tallies }) => tallies)
      .filter((tally) => tally.kind === 'condition' && tally.hits > 0 && (tally.tests & ~tests) === 0n),
  );
  for await (const [path, measured] of traces.merged(tests))
    for (const [tally, hits] of verdicts(open, path, measured)) if (hits > 0) lost.delete(tally);
  return lost.size;
}

/** Finds which of the tests at these places a pair needs. Most often one merge shows that a whole group can go. */
async function findNeeded(places: number[], merged: Merged, open: Conditions, traces: JointTraces): Promise<void> {
  if (places.length === 0) return;
  const bits = places.reduce((all, place) => all | (1n << BigInt(place)), 0n);
  const lost = await lostWithout(bits, merged, open, traces);
  if (lost === 0) return;
  const only = places.length === 1 ? merged.tests[places[0] ?? 0] : undefined;
  if (only) only.pairsNeedingIt = lost;
  else {
    const half = Math.ceil(places.length / 2);
    for (const part of [places.slice(0, half), places.slice(half)]) await findNeeded(part, merged, open, traces);
  }
}

/**
 * Two tests together can show that a condition is independent where neither does alone. Only their traces tell.
 * Adds such conditions to `merged`, and marks the tests that would look redundant though a pair needs them.
 */
export async function mergeConditions(
  folders: readonly PartsFolder[],
  merged: Merged,
  gnatcov: Pick<Command, 'program' | 'env'>,
): Promise<void> {
  const open: Conditions = new Map(merged.files.map((file) => [file.path, openConditions(file)]));
  const paths = new Set([...open].flatMap(([path, { size }]) => (size > 0 ? path : [])));
  const scratch = mkdtempSync(join(tmpdir(), 'nx-ada-mcdc-'));
  try {
    const traces = new JointTraces(folders, paths, scratch, gnatcov);
    await addPairs(merged, open, traces);
    const withNothingOwn = ownCoverage(merged).flatMap((own, place) => (own === 0 ? place : []));
    await findNeeded(withNothingOwn, merged, open, traces);
  } finally {
    remove(scratch);
  }
}
