import { relative } from 'node:path';
import { factsOf, withAncestors } from '../ada/source-facts.js';
import { sourceText, tokenize } from '../ada/tokens.js';
import type { InputFile } from '../files/input-file.js';
import type { OwnUnit } from '../projects/own-units.js';
import { soundsLikeTest } from './repository.js';

/** What the text of a program suggests about how to run and judge it. */
export interface ProgramTraits {
  runsAunit: boolean;
  /** Its exit status says whether it passed. */
  judgesItself: boolean;
  /** It has a text to print that tells of a failure. */
  printsVerdict: boolean;
  /** It prints, and reads a clock or draws at random. */
  varies: boolean;
  takesArguments: boolean;
  /** It reads an argument without counting them, or complains of their number. */
  needsArguments: boolean;
  readsInput: boolean;
  neverEnds: boolean;
}

/** These libraries set the exit status for the tests that they run. */
const RUNNERS = /^(ahven\.\w+_runner|util\.tests)$/;
const CHANCE = /^(ada\.(calendar|real_time|execution_time|numerics\.\w+_random)|gnat\.random_numbers)$/;
const PRINTED_VERDICT = /fail|error|wrong|mismatch|incorrect|\bnot ok\b|\bko\b/i;

/** Words and symbols with a space after each, and every string as "". */
function codeOf({ bytes }: InputFile): string {
  return tokenize(sourceText(bytes))
    .map(({ kind, value }) => `${kind === 'string' || kind === 'character' ? '""' : value} `)
    .join('');
}

function printedTexts({ bytes }: InputFile): string[] {
  let isPrinting = false;
  return tokenize(sourceText(bytes)).flatMap(({ kind, value }) => {
    if (kind !== 'string') isPrinting = /^put(_line)?$/.test(value) || (isPrinting && value !== ';');
    return kind === 'string' && isPrinting ? value : [];
  });
}

/** The main, and the sources of those of `units` that it reaches. */
function reachedFrom(main: InputFile, name: string, units: readonly OwnUnit[]): InputFile[] {
  const wanted = new Set([name, ...factsOf(main).withs].flatMap(withAncestors));
  const reached = new Set([main]);
  for (const unit of wanted) {
    for (const file of units.find((each) => each.name === unit)?.files.values() ?? []) {
      reached.add(file);
      for (const other of factsOf(file).withs.flatMap(withAncestors)) wanted.add(other);
    }
  }
  return [...reached];
}

export function canBeMain(file: InputFile): boolean {
  return (
    factsOf(file).couldBeMain ||
    /^((with|use|pragma|limited) [^;]*; )*(private )?(procedure [\w .]+? (is|with) |function [\w .]+? return )/.test(
      codeOf(file),
    )
  );
}

/** `units` are those of the main's project, which may hold the library too. What the library does is no evidence. */
export function traitsOf(root: string, main: InputFile, name: string, units: readonly OwnUnit[]): ProgramTraits {
  const reached = reachedFrom(main, name, units);
  const own = reached.filter((file) => file === main || soundsLikeTest(relative(root, file.origin?.path ?? root)));
  const withsOf = (files: InputFile[]): string[] => files.flatMap((file) => factsOf(file).withs);
  const [code, mainCode] = [own.map(codeOf).join(''), codeOf(main)];
  const setsStatus =
    /\b(set_exit_status|os_exit) /.test(code) ||
    withsOf(own).some((unit) => RUNNERS.test(unit)) ||
    /^((with|use|pragma) [^;]*; )*function /.test(mainCode);
  const printsVerdict = own.flatMap(printedTexts).some((text) => PRINTED_VERDICT.test(text));
  // A program that prints its failures may well end with 0 after them.
  const asserts = /\b(assert\w* \(|raise \w)/.test(code) && !printsVerdict;
  return {
    runsAunit: withsOf(reached).includes('aunit.run'),
    printsVerdict,
    judgesItself: setsStatus || asserts,
    varies: withsOf(own).some((unit) => CHANCE.test(unit)) && /\bput(_line)? \(/.test(code),
    takesArguments: /\b(argument \(|argument_count |getopt )/.test(mainCode),
    needsArguments: mainCode.includes('argument_count ')
      ? /\bargument_count (\/= [1-9]|< |= 0 )[^;]* then [^;]*; (?!else|end)/.test(mainCode) &&
        printedTexts(main).some((text) => /usage/i.test(text))
      : /\bargument \( \d/.test(mainCode),
    readsInput:
      /\b(standard_input|current_input|get_immediate|standin) |\b(get_line|end_of_file) [^(]|\bget_line \( \w+ , \w+ \)|(\bio \. |text_io \. |[;>] |(begin|loop|then|else) )get \( \w+ \) ;/.test(
        mainCode,
      ),
    neverEnds: /(begin|;|then|else) loop /.test(mainCode) && !/\b(exit|os_exit|return ;|exception) ?/.test(mainCode),
  };
}
