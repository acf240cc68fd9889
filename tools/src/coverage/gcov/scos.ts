/** A statement, as `-fdump-scos` lists it in an ALI file. */
export interface ScoStatement {
  role: 'code' | 'declaration' | 'pragma';
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  /** A statement that has run whenever this one has. It comes earlier in the list. */
  after?: ScoStatement;
}

const HEADER = /^C \d+ (.+)/;
const ENTRY =
  /^(?:>(?<dominance>[A-Z])|(?<kind>[Pp](?:[a-z_][a-z\d_]*:)?|[A-Za-z]?))(?<place>\d+:\d+)(?:-(?<end>\d+:\d+))?/;

const roleOf = (kind: string): ScoStatement['role'] =>
  /^[Pp]/.test(kind) ? 'pragma' : /^[a-z]/.test(kind) ? 'declaration' : 'code';

/** The statements of each source of a unit, by base name. They include those that the compiler gave no code. */
export function readScos(ali: string): Map<string, ScoStatement[]> {
  const files = new Map<string, ScoStatement[]>();
  const byPlace = new Map<string, ScoStatement>();
  let statements: ScoStatement[] = [];
  let after: ScoStatement | undefined;
  for (const row of ali.split(/\r?\n/)) {
    const [, file] = HEADER.exec(row) ?? [];
    if (file !== undefined) {
      files.set(file, (statements = []));
      byPlace.clear();
    }
    // CS starts a sequence of statements that run one after another, and Cs continues it.
    if (!/^C[Ss] /.test(row)) continue;
    if (row.startsWith('CS')) after = undefined;
    for (const word of row.split(' ').slice(1)) {
      const { dominance, kind = '', place, end = place } = ENTRY.exec(word)?.groups ?? {};
      if (place === undefined) continue;
      if (dominance) {
        // E names an exception handler, not a statement.
        after = dominance === 'E' ? undefined : byPlace.get(place);
        continue;
      }
      const [line = 0, column = 0, endLine = 0, endColumn = 0] = `${place}:${end ?? place}`.split(':').map(Number);
      after = { role: roleOf(kind), line, column, endLine, endColumn, after };
      statements.push(after);
      byPlace.set(place, after);
    }
  }
  return files;
}
