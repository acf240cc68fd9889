import type { Choice, Code, UserCode } from '../../harness/code.js';
import type { HarnessProgram } from '../../harness/harness.js';
import { intentChecks } from '../../harness/raises.js';
import { looksLikeFunction } from '../../harness/sources.js';
import type { TestRun } from '../../steps/test-run.js';
import { fill, type Form, type Step } from './cases/steps.js';
import type { TraceSettings } from './settings.js';

const MAX_SHOWN_VALUE = 200;

/** The ways to write one call, of which the compiler accepts one. */
export interface Spellings {
  procedure: string[];
  function: string[];
}

export function spelt(settings: TraceSettings, run: TestRun, form: Form, ways: Spellings): Choice {
  const isFunction = looksLikeFunction(run, settings.declare, form.written);
  const texts = isFunction ? [...ways.function, ...ways.procedure] : [...ways.procedure, ...ways.function];
  return { oneOf: texts.map((text): UserCode => ({ text, key: ['traces', form.trace], written: form.written })) };
}

function branchFor(form: Form): Spellings {
  const numbers = form.pieces
    .slice(1)
    .map((_, index) => `Nx_${index} : constant Nx_Harness.Number := Nx_Harness.Next; `);
  // 'Pos is of the universal type, which suits a parameter of any integer type.
  const call = fill(form, (index) => `Nx_Harness.Number'Pos (Nx_${index})`);
  const start = `when ${form.id} => declare ${numbers.join('')}`;
  const invoke = (text: string): string => `${start}begin ${text}; Nx_Harness.End_Call; Nx_Show (""); end;`;
  const show = (result: string, image: string): string =>
    `${start}Nx_Result ${result} ${call}; begin Nx_Harness.End_Call; if Nx_Shows then Nx_Show (${image}); end if; ` +
    'exception when others => Nx_Show ("?"); end;';
  return {
    // GNAT crashes on 'Pos in a call of an entry that has a contract.
    procedure: [...new Set([call, fill(form, (index) => `Integer (Nx_${index})`)])].map(invoke),
    // A renaming spares the work of an image, but not every compiler takes one of every result.
    function: [
      show('renames', "Nx_Result'Image"),
      // The image of a string that is not UTF-8 raises an exception, which must not count against the call.
      show(': constant String :=', "Nx_Result'Image"),
      `${start}begin Nx_Show (${call}'Image); Nx_Harness.End_Call; end;`,
      show('renames', '"?"'),
    ],
  };
}

export const calleeOf = ({ written }: Form): string => /^[\w.]*/.exec(written.trim())?.[0] ?? '';

/** An intended exception is the call's result, and the case goes on. */
function intentHandler({ raises }: TraceSettings, forms: readonly Form[]): Code {
  const branches = forms.flatMap((form) => {
    const checks = intentChecks(raises, calleeOf(form));
    return checks.length > 0 ? [[`when ${form.id} =>`, checks]] : [];
  });
  if (branches.length === 0) return [];
  return [
    'exception when Nx_E : others => case Nx_Form is',
    branches,
    'when others => null; end case;',
    'if not Nx_Meant then raise; end if;',
    'Nx_Harness.End_Call; Nx_Show ("raises " & Ada.Exceptions.Exception_Name (Nx_E));',
  ];
}

/** A main that makes the calls which a request names. It begins one call more at the end, before finalization. */
export function programFor(settings: TraceSettings, run: TestRun, forms: readonly Form[]): HarnessProgram {
  return {
    context: 'with Ada.Exceptions;',
    declarations: [
      'Nx_Shows : constant Boolean := Nx_Harness."=" (Nx_Harness.Next, 1);',
      'procedure Nx_Show (Nx_Text : String) is begin',
      `if Nx_Shows then Nx_Harness.Put (Nx_Text (Nx_Text'First .. Integer'Min (Nx_Text'Last, Nx_Text'First + ${MAX_SHOWN_VALUE}))); end if;`,
      'end Nx_Show;',
    ],
    statements: [
      'while Nx_Harness.More loop',
      'Nx_Harness.Begin_Call;',
      'declare Nx_Form : constant Nx_Harness.Number := Nx_Harness.Next; Nx_Meant : Boolean := False; begin',
      'case Nx_Form is',
      forms.map((form) => spelt(settings, run, form, branchFor(form))),
      'when others => raise Program_Error;',
      'end case;',
      intentHandler(settings, forms),
      'end;',
      'end loop;',
      'Nx_Harness.Begin_Call;',
      'Nx_Harness.End_Call;',
    ],
  };
}

/** With `shows`, the answer has a value for each completed call. */
export function requestForSteps(steps: readonly Step[], shows: boolean): string {
  let request = shows ? '1' : '0';
  for (const step of steps) if (step.kind === 'call') request += ` ${step.request}`;
  return request;
}
