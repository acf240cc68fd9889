import fc from 'fast-check';
import { affectedSince } from '#src/nx/affected-projects.js';
import { EditedWorkspace, editOf, KINDS } from './edited-workspace.js';

const SEED = Number(process.env.SEED ?? 16);
const EDITS = Number(process.env.EDITS ?? 2 * KINDS.length);
const SECONDS_FOR_AN_EDIT = 30;

const verdicts = (results) =>
  Object.fromEntries(
    Object.values(results).map(({ name, status, message }) => [name, status === 'ERROR' ? message : status]),
  );

test(
  'after random edits of every kind, cached results are those of a fresh run, and affected misses no change',
  async () => {
    const workspace = await EditedWorkspace.create();
    const round = fc
      .shuffledSubarray(KINDS, { minLength: KINDS.length })
      .chain((kinds) => fc.tuple(...kinds.map(editOf)));
    const rounds = fc.sample(round, { seed: SEED, numRuns: Math.ceil(EDITS / KINDS.length), unbiased: true });
    let before = verdicts(await workspace.run());
    expect(new Set(Object.values(before))).toEqual(new Set(['PASS']));
    const tally = { reused: 0, changed: 0, selected: 0 };
    for (const [index, edit] of rounds.flat().slice(0, EDITS).entries()) {
      await workspace.apply(edit);
      const run = await workspace.open();
      const selected = (await affectedSince(run, run.entries, 'HEAD')).affected.map(({ test }) => test.name);
      const cached = await workspace.run();
      const fresh = verdicts(await workspace.run({ noCache: true }));
      const changed = Object.keys(fresh).filter((name) => fresh[name] !== before[name]);
      const missed = changed.filter((name) => !selected.includes(name));
      expect({ index, edit, missed, verdicts: verdicts(cached) }).toEqual({ index, edit, missed: [], verdicts: fresh });
      for (const verdict of Object.values(fresh)) expect(verdict).toMatch(/^(PASS|FAIL)$/);
      tally.reused += Object.values(cached).filter((result) => result.cached).length;
      tally.changed += changed.length;
      tally.selected += selected.length;
      before = fresh;
      await workspace.commit();
    }
    if (process.env.EDITS) console.log(`${EDITS} edits:`, tally);
    expect(tally.reused).toBeGreaterThan(EDITS);
    expect(tally.changed).toBeGreaterThan(EDITS / 5);
  },
  (EDITS + 2) * SECONDS_FOR_AN_EDIT * 1000,
);
