import { readFileSync } from 'node:fs';
import { basename, dirname, parse } from 'node:path';
import { readAli } from '../ada/ali.js';
import { assertionFacts } from '../ada/assertion-facts.js';
import type { Project } from '../ada/project.js';
import { factsOf } from '../ada/source-facts.js';
import { sourceText, tokenize, type Token } from '../ada/tokens.js';
import { TestError } from '../errors.js';
import type { InputFile } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import { fewOf } from '../report/console.js';
import { filesBuilt } from '../steps/build-project.js';
import type { TestRun } from '../steps/test-run.js';
import { filesOfTest } from './test-files.js';

const POLICY = /_policy|ignore_pragma/i;
const CHECKING_CALL = /^(set_exit_status|os_exit|assert\w*)$/;

interface Source {
  path: string;
  file: InputFile;
}

/** A unit as it was compiled. */
interface Unit {
  /** Its spec, body and subunits. The first is what the compiler was given. */
  sources: Source[];
  hasSwitch: boolean;
  /** What the last policy pragma that governs it says of assertions. */
  policy: boolean | undefined;
}

const knownTokens = new WeakMap<InputFile, Token[]>();

function tokensOf({ file }: Source): Token[] {
  const tokens = knownTokens.get(file) ?? tokenize(sourceText(file.bytes));
  knownTokens.set(file, tokens);
  return tokens;
}

function unitsBuilt(run: TestRun, root: Project): Unit[] {
  const byName = new Map(filesOfTest(run).map(([path, file]) => [basename(path), { path, file }]));
  const named = (paths: string[]): Source[] => paths.flatMap((path) => byName.get(basename(path)) ?? []);
  const policies = new Map<Source, boolean | undefined>();
  const policyOf = (source: Source): boolean | undefined =>
    remember(policies, source, () =>
      POLICY.test(source.file.bytes.toString('latin1')) ? assertionFacts(tokensOf(source)).checksAsserts : undefined,
    );
  return filesBuilt(run, root, '.ali').map((path) => {
    const { parts, dependencies, switches } = readAli(readFileSync(path, 'utf8'));
    const own = named(parts);
    const hasStubs = own.some(({ file }) => factsOf(file).hasStubs);
    const subunits = hasStubs ? named(dependencies).filter(({ file }) => factsOf(file).isSubunit) : [];
    const configurations = named(dependencies.filter((each) => each.includes('/') || each === 'gnat.adc'));
    return {
      sources: [...own, ...subunits],
      hasSwitch: switches.includes('-gnata'),
      policy: [...configurations, ...own.toReversed()].map(policyOf).findLast((policy) => policy !== undefined),
    };
  });
}

const isOn = ({ policy, hasSwitch }: Unit): boolean => policy ?? hasSwitch;

const hasAssertions = ({ sources }: Unit): boolean =>
  sources.some((source) => assertionFacts(tokensOf(source)).hasAssertions);

/** Whether it has a way to fail that no policy turns off. */
function hasOtherCheck({ sources }: Unit): boolean {
  const fails = ({ kind, value }: Token, index: number, tokens: Token[]): boolean => {
    const isCall = tokens[index + 1]?.text === '(' && tokens[index - 1]?.value !== 'pragma';
    return kind === 'word' && (value === 'raise' || (isCall && CHECKING_CALL.test(value)));
  };
  return sources.some((source) => tokensOf(source).some(fails));
}

export interface AssertionRules {
  /** The key of that name. */
  assertions: boolean | undefined;
  /** The main, without its folder. The units in its folder and below are the test's own. */
  main: string | undefined;
  /** A baseline, a status other than 0, a script or another program checks something whatever was compiled. */
  isCheckedOtherwise: boolean;
}

/** After a build of `root`: refuses a test whose checks were all compiled out, and has the summary tell of any that were. */
export function reviewAssertions(run: TestRun, root: Project, rules: AssertionRules): void {
  const { assertions, main = '', isCheckedOtherwise } = rules;
  if (assertions === false) return;
  const units = unitsBuilt(run, root);
  const lost = units.filter((unit) => !isOn(unit) && hasAssertions(unit));
  if (lost.length === 0) return;
  const stemOf = (path: string): string => parse(path).base.toLowerCase().replace(/\..*/, '');
  const folders = units.flatMap(({ sources: [first] }) =>
    first && stemOf(first.path) === stemOf(main) ? dirname(first.path) : [],
  );
  const isOwn = ({ sources }: Unit): boolean =>
    sources.some(({ path }) => folders.some((folder) => isWithin(folder, path)));
  const own = units.filter(isOwn);
  const ownLost = lost.filter(isOwn);
  const byPragma = ownLost.some(({ policy }) => policy === false);
  const fix = `${byPragma ? 'Make their policy Check' : 'Set "assertions: true"'}, or set "assertions: false" if that is meant.`;
  const keepsCheck = (unit: Unit): boolean => (isOn(unit) && hasAssertions(unit)) || hasOtherCheck(unit);
  if (ownLost.length > 0 && !isCheckedOtherwise && !own.some(keepsCheck)) {
    const names = ownLost.flatMap(({ sources: [first] }) => (first ? basename(first.path) : []));
    throw new TestError(`The test's only checks, the assertions of ${fewOf(names)}, are compiled out. ${fix}`);
  }
  // A library that turns its own contracts off with a pragma has decided so for every build.
  if (ownLost.length > 0 || lost.some(({ policy }) => policy === undefined))
    run.note(`Some assertions were compiled out. ${fix}`);
}
