import { bodyPlaceOf, lastPartOf } from '../ada/declarations.js';
import type { ProgramUnit } from '../ada/program-units.js';
import { remember } from '../files/memo.js';
import type { Site, UnitReport } from '../toolchain/spark-report.js';
import type { SourceNames } from './source-names.js';

/** A body that the proof left out, and why. */
export type Unanalysed = Site & { leftOut: string };

type Part = ProgramUnit & { file: string };

const ORDER: ProgramUnit['part'][] = ['declaration', 'stub', 'body'];

function hasOwnBody({ file, line, entity }: Site, names: SourceNames): boolean {
  if (!names.isOwn(file)) return false;
  const source = names.file(file);
  const place = source ? bodyPlaceOf(source, line, entity) : 'own';
  return typeof place === 'object' ? names.declaresGeneric(place.generic) : place === 'own';
}

function partsIn(files: Iterable<string>, names: SourceNames): Part[] {
  return [...new Set(files)].flatMap((file) => {
    const unit = names.unitIn(file);
    return unit ? [{ ...unit, file }] : [];
  });
}

/** The parts of each unit, with the one that declares it first. */
function byUnit(parts: readonly Part[]): [Part, ...Part[]][] {
  const groups = new Map<string, [Part, ...Part[]]>();
  for (const part of parts.toSorted((a, b) => ORDER.indexOf(a.part) - ORDER.indexOf(b.part))) {
    const group = groups.get(part.signature);
    if (group) group.push(part);
    else groups.set(part.signature, [part]);
  }
  return [...groups.values()];
}

/** A report has no word of what is declared with SPARK_Mode off, so that is read from the unit's sources. */
function unreported({ name, declarations }: UnitReport, names: SourceNames): Unanalysed[] {
  const own = declarations.filter(({ instances }) => instances.length === 0);
  const reported = new Map<string, string[]>();
  for (const { file, line, entity } of own) remember(reported, `${file}:${line}`, () => []).push(lastPartOf(entity));
  // A report spells an operator in its own way.
  const isReported = ({ file, line, name: written }: Part): boolean =>
    reported.get(`${file}:${line}`)?.some((each) => written.startsWith('"') || each === lastPartOf(written)) ?? false;

  const leftOutOf = (parts: readonly Part[], prefix: string, isParentOutside: boolean): Unanalysed[] =>
    byUnit(parts).flatMap((group) => {
      const [{ file, line, isOff, isGeneric, isContainer }] = group;
      const entity = prefix + group[0].name;
      const hasStub = group.some(({ part }) => part === 'stub');
      const all = [...group, ...(hasStub ? partsIn(names.ofUnit(entity), names) : [])];
      // A generic is analysed in its instances, unless it is off itself.
      const isOutside = isOff || (isParentOutside && !isGeneric && !isReported(group[0]));
      const inner = all.flatMap((part) => part.inner.map((unit) => ({ ...unit, file: part.file })));
      const within = isOutside && !isContainer ? [] : leftOutOf(inner, `${entity}.`, isOutside);
      const isListed = isOutside && (all.some(({ hasCode }) => hasCode) || (isOff && !isContainer));
      return isListed ? [{ file, line, column: 1, instances: [], entity, leftOut: 'not in SPARK' }, ...within] : within;
    });

  const seen = partsIn([...own.map(({ file }) => file), ...names.withStem(name)], names);
  // A report is named after one file, and a naming scheme may give the unit's other file any name.
  const outermost = partsIn(
    seen.flatMap((part) => (part.parent === undefined ? names.ofUnit(part.name) : [])),
    names,
  );
  return leftOutOf(outermost, '', true);
}

/** The bodies in the project's own sources that the proof of a unit left out. */
export function unanalysedIn(unit: UnitReport, names: SourceNames): Unanalysed[] {
  const reported = unit.declarations.flatMap(({ leftOut, ...site }) =>
    leftOut !== undefined && hasOwnBody(site, names) ? { ...site, leftOut } : [],
  );
  return [...reported, ...unreported(unit, names)];
}
