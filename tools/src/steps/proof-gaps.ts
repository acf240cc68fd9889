import { assumptionMessage } from '../ada/declarations.js';
import { counterexampleIn, type CheckMessage } from '../baseline/check-messages.js';
import { remember } from '../files/memo.js';
import type { Gap } from '../report/assurance.js';
import type { Check, Site, UnitReport } from '../toolchain/spark-report.js';
import type { SourceNames } from './source-names.js';
import { unanalysedIn } from './unanalysed.js';

type Found = Pick<Gap, 'standing' | 'kind' | 'message' | 'reason' | 'counterexample'>;

const placeOf = ({ file, line, column }: Site | CheckMessage): string => `${file}:${line}:${column}`;

/** How much of what is known about a check a message has. Checks share a place when they are of several kinds or instances. */
function likeness({ kind, instances }: Check, message: string): number {
  const signs = [...kind.split(' ').map((word) => word.slice(0, 4)), ...instances];
  const words = message.replace(/ \[[a-z].*/, '').split(/[ ,]+/);
  return signs.filter((sign) => words.some((word) => (sign.includes(':') ? word === sign : word.startsWith(sign))))
    .length;
}

/** Most releases leave the message out of the report, so it is taken from the output, each line once. */
function messageTaker(messages: readonly CheckMessage[]): (check: Check) => string {
  const byPlace = new Map<string, string[]>();
  for (const each of messages) remember(byPlace, placeOf(each), () => []).push(each.message);
  return (check) => {
    const candidates = byPlace.get(placeOf(check)) ?? [];
    const scores = candidates.map((message) => likeness(check, message));
    const [taken] = candidates.splice(scores.indexOf(Math.max(...scores)), 1);
    return taken ?? `${check.severity}: ${check.kind} is not proved`;
  };
}

/** Everything in these reports that is not proved. Files have their base names, and nothing is new yet. */
export function gapsIn(units: readonly UnitReport[], messages: readonly CheckMessage[], names: SourceNames): Gap[] {
  const takeMessage = messageTaker(messages);
  const ofCheck = (check: Check): Found => {
    const { kind, standing, justification } = check;
    if (standing === 'justified')
      return { standing, kind, message: `${kind} is justified, not proved`, reason: justification };
    const message = takeMessage(check);
    return { standing: 'unproved', kind, message, counterexample: counterexampleIn(message) };
  };
  const ofAssumption = ({ file, line }: Site): Found => {
    const source = names.file(file);
    const reason = source && assumptionMessage(source, line);
    return { standing: 'assumed', kind: 'pragma Assume', message: 'pragma Assume is taken on trust', reason };
  };

  return units.flatMap((unit) => {
    const at = ({ file, line, column, entity }: Site, found: Found): Gap => ({
      ...found,
      ...{ unit: unit.name, subprogram: entity, file, line, column, isNew: false },
    });
    // A subprogram that is inlined brings its pragma along with each call.
    const assumptions = new Map(unit.assumptions.map((site) => [`${placeOf(site)} ${site.entity}`, site]));
    return [
      ...unit.checks.flatMap((check) => (check.standing === 'proved' ? [] : at(check, ofCheck(check)))),
      ...[...assumptions.values()].map((site) => at(site, ofAssumption(site))),
      ...unanalysedIn(unit, names).map(({ leftOut: kind, ...site }) =>
        at(site, { standing: 'not_analysed', kind, message: `${site.entity} is not analysed: ${kind}` }),
      ),
    ];
  });
}
