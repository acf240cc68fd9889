import { TestError } from '../../errors.js';
import { withHarness } from '../../harness/harness.js';
import type { TestRun } from '../../steps/test-run.js';
import { MAX_MEMBERS } from './language/limits.js';
import type { TraceValue } from './language/values.js';
import type { TraceSettings } from './settings.js';

function valuesOf(printed: readonly string[]): TraceValue[] {
  const isCharacter = printed.some((line) => /^\S+ '.'$/.test(line));
  return printed.map((line) => {
    const [position = '', image = ''] = line.split(/ +(.*)/s);
    if (/^-?\d/.test(image)) return BigInt(image);
    if (isCharacter)
      return { kind: 'char', text: /^'(.)'$/s.exec(image)?.[1] ?? String.fromCharCode(Number(position)) };
    return /^(TRUE|FALSE)$/.test(image) ? image === 'TRUE' : { kind: 'quote', text: image };
  });
}

/** The values of the types in `let X : T`, given with a trace that names each. The compiler is asked for Ada's. */
export async function askTypeValues(
  settings: TraceSettings,
  run: TestRun,
  types: ReadonlyMap<string, string>,
): Promise<Map<string, TraceValue[]>> {
  const known = new Map<string, TraceValue[]>();
  const asked = [...types];
  if (asked.length === 0) return known;
  const statements = asked.map(([type, trace], index) => ({
    text:
      `when ${index} => if Long_Long_Float (${type}'Pos (${type}'Last)) - Long_Long_Float (${type}'Pos (${type}'First)) >= ${MAX_MEMBERS}.0 ` +
      `then raise Constraint_Error with "it has more than the limit of ${MAX_MEMBERS} values"; end if; ` +
      `for Nx_Value in ${type} loop Nx_Harness.Put (${type}'Pos (Nx_Value)'Image & " " & Nx_Value'Image); end loop;`,
    key: ['traces', trace],
    written: type,
  }));
  const program = { statements: ['case Nx_Harness.Next is', statements, 'when others => null;', 'end case;'] };
  const outcomes = await withHarness(run, settings, program, (harness) =>
    harness.run(asked.map((_, index) => [index])),
  );
  for (const [index, { ending, values, message }] of outcomes.entries()) {
    const [type = ''] = asked[index] ?? [];
    if (ending !== 'returned')
      throw new TestError(`${run.setting.test.yaml.label}: the values of ${type} cannot be listed: ${message}`);
    known.set(type, valuesOf(values.map((line) => line.trimStart())));
  }
  return known;
}
