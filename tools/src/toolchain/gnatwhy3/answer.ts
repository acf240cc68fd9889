import * as z from 'zod';

const provedCheck = z.looseObject({
  id: z.int(),
  result: z.literal(true),
  // These name nodes of the compiler's tree, but only for a check that is not proved.
  extra_info: z.strictObject({ node: z.literal(0), inline: z.literal(0) }),
});

/** An answer with an error or a warning has more keys. */
const fullProof = z.strictObject({ entity: z.int(), timings: z.unknown(), results: z.array(provedCheck) });

/** gnatwhy3's result for each check, with the check's place among the obligation's for its `id`. */
export type ProvedResults = z.output<typeof provedCheck>[];

/** Undefined unless gnatwhy3 proved every check, and had nothing else to say. */
export function provedResults(answer: string, checkIds: readonly number[]): ProvedResults | undefined {
  try {
    const results = fullProof
      .parse(JSON.parse(answer))
      .results.map((result) => ({ ...result, id: checkIds.indexOf(result.id) }));
    return results.some(({ id }) => id < 0) ? undefined : results;
  } catch {
    return undefined;
  }
}

/** The answer that gnatwhy3 would give today. gnat2why finds each check's position from its number. */
export function answerFrom(proved: ProvedResults, checkIds: readonly number[], entity: number): string {
  const results = proved.map((result) => ({ ...result, id: checkIds[result.id] ?? -1 })).sort((a, b) => a.id - b.id);
  // gnat2why refuses a time that is written as an integer.
  return JSON.stringify({ results, entity }).replaceAll(
    /("(?:max_)?time":)([\d.e+-]+)/g,
    (_, key: string, seconds: string) => key + Number(seconds).toFixed(6),
  );
}
