import type { Routine } from './result.js';

const MOST_PASSED_SHOWN = 50;

export const routinePlace = ({ place }: Routine): string => (place ? `${place.file}:${place.line}` : '');

/** The place and the message of a routine that failed. */
export const faultText = (routine: Routine): string =>
  [routinePlace(routine), routine.message].filter(Boolean).join(': ');

/** For the terminal. The failures come last, next to the summary. */
export function routineLines(routines: readonly Routine[]): string[] {
  const passed = routines.filter(({ verdict }) => verdict === 'passed');
  const failed = routines.filter(({ verdict }) => verdict !== 'passed');
  const more = passed.length - MOST_PASSED_SHOWN;
  return [
    ...passed.slice(0, MOST_PASSED_SHOWN).map(({ name }) => `  passed  ${name}`),
    ...(more > 0 ? [`  passed  ${more} more`] : []),
    ...failed.map((routine) => `  FAILED  ${routine.name}\n${faultText(routine).replaceAll(/^/gm, ' '.repeat(10))}`),
  ];
}
