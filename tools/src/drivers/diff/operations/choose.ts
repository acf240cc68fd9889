import { closest } from 'fastest-levenshtein';
import { stagedSources } from '../../../harness/sources.js';
import type { TestRun } from '../../../steps/test-run.js';
import { tokensOf } from '../programs/parse.js';
import { refuse, type DiffSettings } from '../settings.js';
import { WhyModel } from '../sides/model.js';
import { offerOf, type Callable, type Offer } from './callables.js';
import { subprogramName } from './operation.js';
import { Scopes } from './scopes.js';

/** The subprograms of the two sides that have a name in common. */
export interface Chosen {
  subjects: Callable[];
  /** For a model, the subject's. */
  references: Callable[];
  model?: WhyModel;
  /** The context clauses that name the packages and their types. */
  context: string[];
}

export const isListed = ({ operations }: DiffSettings, named: { name: string }): boolean =>
  operations?.some((listed) => listed.toLowerCase() === subprogramName(named)) ?? true;

function note(run: TestRun, why: string, names: Iterable<string>): void {
  const list = [...new Set(names)].join(', ');
  if (list) run.findings.notes.push(`Not compared, because ${why}: ${list}.`);
}

/** Reads both specifications, and notes what the test will say nothing about. */
export function choose(run: TestRun, settings: DiffSettings): Chosen {
  const { subject, reference, operations } = settings;
  const scopes = new Scopes(stagedSources(run));
  const offered = (key: string, name: string): Offer =>
    offerOf(scopes, name) ??
    refuse(
      run,
      [key],
      `there is no package ${name} in the test or its libraries. Give its full name; of a generic, name an instance.`,
    );
  const ours = offered('subject', subject);
  const model = typeof reference === 'string' ? undefined : new WhyModel(run, reference.why3, reference.module);
  const theirs = typeof reference === 'string' ? offered('reference', reference) : ours;
  if (!model && ours.home === theirs.home) refuse(run, ['reference'], 'it is the subject itself.');

  const ourNames = new Set(ours.callables.map(subprogramName));
  const theirNames = new Set(model?.declared.functions.keys() ?? theirs.callables.map(subprogramName));
  const common = new Set([...ourNames].filter((name) => theirNames.has(name)));
  if (common.size === 0) refuse(run, ['reference'], `it has no subprogram in common with ${subject}.`);
  for (const [index, name] of (operations ?? []).entries()) {
    if (common.has(name.toLowerCase())) continue;
    const guess = closest(name.toLowerCase(), [...common]);
    refuse(run, ['operations', index], `the two sides have no ${name} in common (did you mean ${guess}?).`);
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
  const hasAccents = /\P{ASCII}/u.test(JSON.stringify([subjects, references]));
  const context = [...(hasAccents ? ['pragma Wide_Character_Encoding (UTF8);'] : []), ...scopes.context];
  return { subjects, references, model, context };
}
