import { remember } from '../../../files/memo.js';
import { combine, type Range } from '../../../harness/inputs/pools.js';
import { Random } from '../../../harness/inputs/random.js';
import { smtInteger, type Solver } from '../../../toolchain/z3.js';
import { conjunctsOf, propertiesIn, toSmt, type Description, type Formula } from '../logic/formula.js';
import { survey, type Ask, type RegionSurvey } from './region.js';
import type { Condition, InputGroup, ScalarModel } from './scalar-model.js';
import { constantsIn, predicateEvaluator, SMT_OPERATORS, smtInput, termToSmt, type Point } from './terms.js';

/** Z3's own count of work for one question. Unlike a time limit, it gives the same answer on every machine. */
const SOLVER_EFFORT = 500_000;
/** For the parts of Z3 that do not count their work. The worst of them, for nonlinear reals, is turned off. */
const SOLVER_MILLISECONDS = 10_000;
/** Values made for each one needed, where the compiled predicates must pick among them. */
const CANDIDATES_PER_VALUE = 50;
const CANDIDATES = { least: 5000, most: 100_000 };
const MANY_CONDITIONS = 50;
/** Values kept for later partitions. */
const MAX_KEPT = 500_000;

/** What the compiled predicates say of each point, or undefined where they fail. */
export type Screen = (points: readonly Point[]) => Promise<(Description | undefined)[]>;

interface Translated {
  evaluate: (point: Point) => bigint;
  landmarks: bigint[];
}

const smtProperty = (index: number): string => `p${index}`;
const smtWithin = (axis: number, { low, high }: Range): string =>
  `(<= ${smtInteger(low)} ${smtInput(axis)} ${smtInteger(high)})`;
const smtOf = (conditions: readonly Condition[], partition: Description): string =>
  `(and true ${conditions.map(({ property }) => (partition[property] === '1' ? smtProperty(property) : `(not ${smtProperty(property)})`)).join(' ')})`;
const isTranslated = ({ term }: Condition): boolean => term !== undefined;
const keyOf = (conditions: readonly Condition[], description: Description): string =>
  conditions.map(({ property }) => description[property]).join('');

/** Makes the values of the scalar inputs for each partition. */
export class ScalarSource {
  /** The constants of the predicates. */
  readonly landmarks: bigint[];
  private readonly translated: Map<number, Translated>;
  /** By group and by the truth of its translated properties; then by the truth of them all. */
  private readonly known = new Map<string, { nothing: RegionSurvey; surveys: Map<string, RegionSurvey> }>();
  private readonly solid = new WeakMap<RegionSurvey, boolean>();
  private kept = 0;

  constructor(
    readonly scalars: ScalarModel,
    private readonly solver: Solver,
    private readonly screen: Screen,
    private readonly settings: { count: number; seed: number; onTimeout: () => void },
  ) {
    const terms = scalars.groups.flatMap(({ conditions }) =>
      conditions.flatMap(({ property, term }) => (term === undefined ? [] : [{ property, term }])),
    );
    this.translated = new Map(
      terms.map(({ property, term }) => [
        property,
        { evaluate: predicateEvaluator(term), landmarks: constantsIn(term) },
      ]),
    );
    this.landmarks = [...new Set([...this.translated.values()].flatMap(({ landmarks }) => landmarks))];
    solver.send(`(set-option :timeout ${SOLVER_MILLISECONDS})`);
    solver.send(`(set-option :smt.arith.nl.nra false)\n${SMT_OPERATORS}`);
    for (const [axis, range] of scalars.ranges.entries()) {
      solver.send(`(declare-const ${smtInput(axis)} Int)(assert ${smtWithin(axis, range)})`);
    }
    for (const { property, term } of terms)
      solver.send(`(define-fun ${smtProperty(property)} () Bool (= 1 ${termToSmt(term)}))`);
  }

  /** For each formula of the logic that the solver can read and break, a value that breaks it. */
  async strays(logic: Formula): Promise<Point[]> {
    const strays = [];
    for (const conjunct of conjunctsOf(logic)) {
      if (!propertiesIn(conjunct).every((property) => this.translated.has(property))) continue;
      const answer = await this.ask(`(not ${toSmt(conjunct, smtProperty)})`);
      if (typeof answer !== 'string') strays.push(answer);
    }
    return strays;
  }

  /** What the translated predicates say of a point. */
  describe(point: Point, properties: number): Description {
    return Array.from({ length: properties }, (_, index) => this.translated.get(index)?.evaluate(point) ?? '?').join(
      '',
    );
  }

  /** Boundaries first. With `complete`, the partition has no other values. */
  async valuesIn(partition: Description, random: Random): Promise<{ points: Point[]; complete: boolean }> {
    const { groups, ranges } = this.scalars;
    const surveys: RegionSurvey[] = [];
    for (const group of groups) surveys.push(await this.surveyOf(group, partition));
    const owners = ranges.map((_, axis) => groups.findIndex(({ axes }) => axes.includes(axis)));
    const points = combine(surveys, this.settings.count, random).map((parts) =>
      owners.map((owner, axis) => parts[owner]?.[axis] ?? 0n),
    );
    const total = surveys.reduce((product, { values }) => product * values.length, 1);
    const isEmpty = surveys.some(({ values, complete }) => complete && values.length === 0);
    return { points, complete: isEmpty || (points.length === total && surveys.every(({ complete }) => complete)) };
  }

  private readonly ask: Ask = async (condition) => {
    const start = performance.now();
    const answer = await this.solver.solve(condition, [...this.scalars.ranges.keys()].map(smtInput), SOLVER_EFFORT);
    if (answer === 'unknown' && performance.now() - start >= SOLVER_MILLISECONDS) this.settings.onTimeout();
    return answer;
  };

  private async surveyOf(group: InputGroup, partition: Description): Promise<RegionSurvey> {
    const key = `${group.axes.join() || `p${group.conditions[0]?.property ?? ''}`} ${keyOf(group.conditions.filter(isTranslated), partition)}`;
    let known = this.known.get(key);
    if (!known) {
      const isExact = group.conditions.every(isTranslated);
      const { count, seed } = this.settings;
      const candidates = Math.max(count, CANDIDATES.least, Math.min(count * CANDIDATES_PER_VALUE, CANDIDATES.most));
      const found = await this.explore(group, partition, isExact ? count : candidates, new Random(seed, key));
      const surveys = isExact ? new Map([[keyOf(group.conditions, partition), found]]) : await this.sort(group, found);
      if ((this.kept += found.values.length) > MAX_KEPT) {
        this.known.clear();
        this.kept = 0;
      }
      this.known.set(key, (known = { nothing: { ...found, values: [], boundaries: 0 }, surveys }));
    }
    return known.surveys.get(keyOf(group.conditions, partition)) ?? known.nothing;
  }

  private async explore(
    { axes, conditions }: InputGroup,
    partition: Description,
    count: number,
    random: Random,
  ): Promise<RegionSurvey> {
    const translated = conditions.filter(isTranslated);
    const demands = translated.map(({ property, axes: named }) => ({
      property,
      named,
      ...(this.translated.get(property) as Translated),
      truth: partition[property] === '1' ? 1n : 0n,
    }));
    // What each of several inputs can be by itself is shared by many partitions, and bounds what they can be together.
    const alone = new Map<number, RegionSurvey>();
    let checked = demands;
    for (const axis of axes.length > 1 ? axes : []) {
      const own = translated.filter((condition) => condition.axes.every((named) => named === axis));
      const found = await this.surveyOf({ axes: [axis], conditions: own }, partition);
      alone.set(axis, found);
      if (await this.isSolid(found, axis, smtOf(own, partition)))
        checked = checked.filter(({ named }) => named.some((other) => other !== axis));
    }
    const { ranges } = this.scalars;
    const hints = alone.size > 0 ? combine([...alone.values()], count, random) : [];
    const region = {
      axes,
      ranges: ranges.map((range, axis) => alone.get(axis)?.box[axis] ?? range),
      contains: (point: Point) => checked.every(({ evaluate, truth }) => evaluate(point) === truth),
      landmarks: [...new Set(demands.flatMap(({ landmarks }) => landmarks))],
      hints: hints.map((parts) => ranges.map(({ low }, axis) => parts[axes.indexOf(axis)]?.[axis] ?? low)),
    };
    // Of many properties most are false, and follow from the few that are true. So the solver first gets only those.
    const few = smtOf(
      translated.filter(({ property }) => partition[property] === '1'),
      partition,
    );
    let triesFew = translated.length > MANY_CONDITIONS;
    const ask: Ask = async (condition) => {
      const answer = triesFew ? await this.ask(`(and ${few} ${condition})`) : 'unknown';
      triesFew =
        answer === 'unsat' ||
        (answer !== 'unknown' && demands.every(({ evaluate, truth }) => evaluate(answer) === truth));
      return triesFew ? answer : this.ask(`(and ${smtOf(translated, partition)} ${condition})`);
    };
    return survey(region, ask, count, random);
  }

  /** Whether an input's conditions hold throughout its box, so that no point of the box needs them checked. */
  private async isSolid(found: RegionSurvey, axis: number, smt: string): Promise<boolean> {
    if (!this.solid.has(found)) {
      const within = smtWithin(axis, found.box[axis] as Range);
      this.solid.set(found, (await this.ask(`(and ${within} (not ${smt}))`)) === 'unsat');
    }
    return this.solid.get(found) === true;
  }

  /** Shares out candidates by what the compiled predicates say of them. */
  private async sort(
    { conditions }: InputGroup,
    { values, boundaries, ...rest }: RegionSurvey,
  ): Promise<Map<string, RegionSurvey>> {
    const surveys = new Map<string, RegionSurvey & { values: Point[] }>();
    for (const [index, description] of (await this.screen(values)).entries()) {
      if (description === undefined) continue;
      const share = remember(surveys, keyOf(conditions, description), () => ({ values: [], boundaries: 0, ...rest }));
      share.values.push(values[index] as Point);
      if (index < boundaries) share.boundaries++;
    }
    return surveys;
  }
}
