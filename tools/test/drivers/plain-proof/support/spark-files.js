import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

// This shares no code with the product's reader, so that a fault in that one shows as a difference.

function outcomeOf({ severity, suppressed }) {
  if (suppressed !== undefined) return 'justified';
  return severity === 'info' ? 'proved' : 'unproved';
}

function readUnit(path) {
  const report = JSON.parse(readFileSync(path, 'utf8'));
  const unit = basename(path, '.spark');
  // The compiler wraps an instance of a subprogram in a package, whose name holds an offset.
  const nameOf = (entity) =>
    report.entities[` ${Number(entity)}`].name
      .split('.')
      .filter((part) => !/gp\d+$/i.test(part))
      .join('.');
  const siteOf = ({ entity, file, line, col }) => ({ unit, entity: nameOf(entity), file, line, column: col });
  const messages = [...(report.flow ?? []), ...(report.proof ?? [])];
  return {
    unit,
    checks: messages
      .filter(({ severity }) => severity !== 'warning')
      .map((check) => ({
        ...siteOf(check),
        rule: check.rule,
        outcome: outcomeOf(check),
        provers: Object.keys(check.stats ?? {}).join('+'),
      })),
    hasWarning: [...messages, ...(report.warn_error ?? [])].some(({ severity }) => severity === 'warning'),
    assumptions: (report.pragma_assume ?? []).map(siteOf),
    inSpark: Object.entries(report.spark ?? {}).flatMap(([entity, mode]) => (mode === 'all' ? nameOf(entity) : [])),
    stoppedByMode: /_MODE$/.test(report.stop_reason),
  };
}

/** What gnatprove's reports under these folders say, unit by unit. */
export function readSparkFiles(folders) {
  return folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((path) => /gnatprove\/[^/]+\.spark$/.test(path))
      .map((path) => readUnit(join(folder, path))),
  );
}
