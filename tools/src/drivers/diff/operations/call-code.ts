import type { Callable } from './callables.js';

/**
 * A block that makes the call and then does `finish` with the name of its output. `inputs` are expressions for the
 * parameters that go in. They go through variables, which checks their subtypes and picks among overloads.
 * `start` comes between those checks and the call.
 */
export function callBlock(
  callable: Callable,
  inputs: readonly string[],
  finish: (output: string) => string,
  start = 'null;',
): string[] {
  const { subprogram, parameters, returns, output } = callable;
  const waiting = [...inputs];
  const variables = parameters.map(
    ({ mode, type }, index) =>
      `   Nx_${index + 1} : ${type.text}${mode === 'out' ? '' : ` := ${waiting.shift() ?? ''}`};`,
  );
  const actuals = parameters.map((_, index) => `Nx_${index + 1}`);
  const call = actuals.length > 0 ? `${subprogram} (${actuals.join(', ')})` : subprogram;
  return [
    'declare',
    ...variables,
    `begin ${start}`,
    returns ? `   declare Nx_Result : constant ${returns.text} := ${call}; begin` : `   begin ${call};`,
    `   ${finish(actuals[output ?? -1] ?? (returns ? 'Nx_Result' : 'True'))} end;`,
    'end;',
  ];
}
