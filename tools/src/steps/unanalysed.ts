import { bodyPlaceOf, lastPartOf, programUnitsOf } from '../ada/declarations.js';
import { sparkClaimOf } from '../ada/spark-mode.js';
import type { Site, UnitReport } from '../toolchain/spark-report.js';
import type { SourceNames } from './source-names.js';

/** A body that the proof left out, and why. */
export type Unanalysed = Site & { leftOut: string };

function hasOwnBody({ file, line, entity }: Site, names: SourceNames): boolean {
  if (!names.isOwn(file)) return false;
  const source = names.file(file);
  const place = source ? bodyPlaceOf(source, line, entity) : 'own';
  return typeof place === 'object' ? names.declaresOwn(place.generic) : place === 'own';
}

/** A report has no word of what is declared with SPARK_Mode off, so that is read from the unit's sources. */
function unreported({ name, declarations }: UnitReport, names: SourceNames): Unanalysed[] {
  const declaring = declarations.flatMap(({ file, instances }) => (instances.length === 0 ? file : []));
  const sources = [...new Set([...declaring, ...names.withStem(name)])].flatMap((file) => {
    const source = names.isOwn(file) ? names.file(file) : undefined;
    return source ? { file, source, units: programUnitsOf(source) } : [];
  });
  const outermost = sources[0]?.units[0]?.name;
  if (outermost === undefined || sources.some(({ source }) => sparkClaimOf(source).isTemplate)) return [];
  const at = (file: string, line: number, entity: string, leftOut: string): Unanalysed => ({
    ...{ file, line, column: 1, instances: [] },
    ...{ entity, leftOut },
  });
  if (declarations.length === 0) {
    const withCode = sources.findLast(({ units }) => units.some(({ hasCode }) => hasCode));
    return withCode ? [at(withCode.file, withCode.units[0]?.line ?? 1, outermost, 'not in SPARK')] : [];
  }
  // A body that repeats what its declaration says is no second finding.
  const told = new Set(declarations.flatMap(({ entity, leftOut }) => (leftOut ? lastPartOf(entity) : [])));
  return sources.flatMap(({ file, units }) => {
    const off = units.filter((unit) => unit.isOff && !told.has(lastPartOf(unit.name)));
    for (const unit of off) told.add(lastPartOf(unit.name));
    return off.map((unit) =>
      at(file, unit.line, unit === units[0] ? unit.name : `${outermost}.${unit.name}`, 'not in SPARK'),
    );
  });
}

/** The bodies in the project's own sources that the proof of a unit left out. */
export function unanalysedIn(unit: UnitReport, names: SourceNames): Unanalysed[] {
  const reported = unit.declarations.flatMap(({ leftOut, ...site }) =>
    leftOut !== undefined && hasOwnBody(site, names) ? { ...site, leftOut } : [],
  );
  return [...reported, ...(unit.isGeneric ? [] : unreported(unit, names))];
}
