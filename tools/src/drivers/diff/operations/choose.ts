import { refuseKey } from '../../../harness/code.js';
import { closest } from 'fastest-levenshtein';
import type { Entity } from '../../../ada/scopes.js';
import type { Types } from '../../../harness/values/description.js';
import type { TestRun } from '../../../steps/test-run.js';
import { tokensOf } from '../programs/parse.js';
import type { DiffSettings } from '../settings.js';
import { WhyModel } from '../sides/model.js';
import { offerOf, type Callable, type Offer } from './callables.js';
import { subprogramName } from './operation.js';

/** The subprograms of the two sides that have a name in common. */
export interface Chosen {
  subjects: Callable[];
  /** For a model, the subject's. */
  references: Callable[];
  model?: WhyModel;
}

export const isListed = ({ operations }: DiffSettings, named: { name: string }): boolean =>
  operations?.some((listed) => listed.toLowerCase() === subprogramName(named)) ?? true;

function note(run: TestRun, why: string, names: Iterable<string>): void {
  const list = [...new Set(names)].join(', ');
  if (list) run.findings.notes.push(`Not compared, because ${why}: ${list}.`);
}

/** Reads both specifications, and notes what the test will say nothing about. */
export function choose(run: TestRun, settings: DiffSettings, types: Types, main: Entity): Chosen {
  const { subject, reference, operations } = settings;
  const offered = (key: string, name: string): Offer =>
    offerOf(types, types.scopes.find(name, main)) ??
    refuseKey(
      run,
      [key],
      `there is no package ${name} in the test or its libraries. Give its full name; of a generic, name an instance.`,
    );
  const ours = offered('subject', subject);
  const model = typeof reference === 'string' ? undefined : new WhyModel(run, reference.why3, reference.module);
  const theirs = typeof reference === 'string' ? offered('reference', reference) : ours;
  if (!model && ours.home === theirs.home) refuseKey(run, ['reference'], 'it is the subject itself.');

  const ourNames = new Set(ours.callables.map(subprogramName));
  const theirNames = new Set(model?.declared.functions.keys() ?? theirs.callables.map(subprogramName));
  const common = new Set([...ourNames].filter((name) => theirNames.has(name)));
  if (common.size === 0) refuseKey(run, ['reference'], `it has no subprogram in common with ${subject}.`);
  for (const [index, name] of (operations ?? []).entries()) {
    if (common.has(name.toLowerCase())) continue;
    const guess = closest(name.toLowerCase(), [...common]);
    refuseKey(run, ['operations', index], `the two sides have no ${name} in common (did you mean ${guess}?).`);
  }
  if (!operations) {
    note(
      run,
      'only one side has them',
      [...ourNames, ...(model ? [] : theirNames)].filter((name) => !common.has(name)),
    );
    note(run, 'they are generic, inherited or of another unit', [...ours.leftOut, ...theirs.leftOut]);
  }
  // A written program may call what the list leaves out.
  const written = new Set(settings.programs.flatMap(tokensOf).map((name) => subprogramName({ name })));
  const isChosen = (callable: Callable): boolean =>
    common.has(subprogramName(callable)) && (isListed(settings, callable) || written.has(subprogramName(callable)));
  const [subjects, references] = [ours.callables.filter(isChosen), theirs.callables.filter(isChosen)];
  return { subjects, references, model };
}
