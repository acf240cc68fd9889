import type { Draw } from './choices.js';

/**
 * Every way to complete the `starts`, or undefined if there are more than `limit`.
 * `draw` runs first choices with seed 0, and gives all the draws of each case.
 */
export async function everyChoice(
  starts: readonly (readonly bigint[])[],
  draw: (starts: readonly (readonly bigint[])[]) => Promise<Draw[][]>,
  limit: number,
): Promise<bigint[][] | undefined> {
  const found: bigint[][] = [];
  for (let level = starts; level.length > 0;) {
    const next: bigint[][] = [];
    let known = found.length + level.length;
    for (const [index, draws] of (await draw(level)).entries()) {
      const values = draws.map(({ value }) => value);
      found.push(values);
      // Each other case is reached once: through the first choice in which it differs from this one.
      for (const [place, { value, low, high }] of draws.entries()) {
        if (place < (level[index]?.length ?? 0)) continue;
        if ((known += Number(high - low)) > limit) return undefined;
        for (let other = low; other <= high; other++)
          if (other !== value) next.push([...values.slice(0, place), other]);
      }
    }
    level = next;
  }
  return found;
}
