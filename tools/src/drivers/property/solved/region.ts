import { pointsOf, volumeOf, type Pool, type Range } from '../../../harness/inputs/pools.js';
import type { Random } from '../../../harness/inputs/random.js';
import { smtInteger } from '../../../toolchain/z3.js';
import { smtInput, type Point } from './terms.js';

/** The values that some scalar inputs take in one partition. */
export interface Region {
  /** The inputs, by position. A point's other coordinates mean nothing. */
  axes: readonly number[];
  /** For every scalar input, bounds that all the points keep. */
  ranges: readonly Range[];
  /** For a point within `ranges`. */
  contains: (point: Point) => boolean;
  /** The constants of its predicates, near which inner boundaries lie. */
  landmarks: readonly bigint[];
  /** Points that may well lie in it, which can save asking the solver. */
  hints: readonly Point[];
}

export interface RegionSurvey extends Pool<Point> {
  /** There are no other values. */
  complete: boolean;
  /** Bounds that all the region's points keep. */
  box: readonly Range[];
}

/** A point of the region at which a condition in SMT-LIB holds. */
export type Ask = (condition: string) => Promise<Point | 'unsat' | 'unknown'>;

/** A box of up to this many points is searched point by point. */
const SMALL_BOX = 1024;
const TRIES_PER_VALUE = 8;
/** Each value that the solver gives makes the next question longer. */
const MAX_SOLVED = 200;

const gcd = (a: bigint, b: bigint): bigint => (b === 0n ? (a < 0n ? -a : a) : gcd(b, a % b));

/** Asks the solver for one value and for the extremes, and varies them without it. */
class Surveyor {
  private readonly points: Point[] = [];
  private readonly seen = new Set<string>();
  private box: Range[];
  private stumped = false;

  constructor(
    private readonly region: Region,
    private readonly ask: Ask,
    private readonly random: Random,
  ) {
    this.box = [...region.ranges];
  }

  async survey(count: number): Promise<RegionSurvey> {
    if (this.volume() > SMALL_BOX) {
      const first = this.region.hints.find(this.region.contains) ?? (await this.solve('true'));
      if (!first && !this.stumped) return { values: [], boundaries: 0, complete: true, box: this.box };
      if (first) await this.findExtremes(first);
    }
    if (this.volume() <= Math.max(SMALL_BOX, count)) return this.enumerate();
    this.visitLandmarks();
    const boundaries = this.points.length;
    const wanted = Math.max(count, boundaries + count / 2);
    for (const hint of this.region.hints) if (this.points.length < wanted) this.offer(hint);
    for (let tries = 0; tries < TRIES_PER_VALUE * count && this.points.length < wanted; tries++)
      this.offer(this.vary());
    let complete = false;
    while (this.points.length < Math.min(count, MAX_SOLVED) && !this.stumped && !complete) {
      const known = this.points.map(
        (point) => `(not (and ${this.each((axis) => this.compare('=', axis, point[axis]))}))`,
      );
      const point = await this.solve(`(and true ${known.join(' ')})`);
      // With no point left, all are known, unless the solver gave up. After a point that is refused, it cannot be trusted.
      if (!point) complete = !this.stumped;
      else if (!this.offer(point)) this.stumped = true;
    }
    return { values: this.points, boundaries, complete, box: this.box };
  }

  private each(term: (axis: number) => string): string {
    return this.region.axes.map(term).join(' ');
  }

  private compare(relation: string, axis: number, value = 0n): string {
    return `(${relation} ${smtInput(axis)} ${smtInteger(value)})`;
  }

  private side(axis: number, sides = this.box): Range {
    return sides[axis] as Range;
  }

  private volume(): number {
    return volumeOf(this.region.axes.map((axis) => this.side(axis)));
  }

  private async solve(condition: string): Promise<Point | undefined> {
    if (this.stumped) return undefined;
    const answer = await this.ask(condition);
    this.stumped = answer === 'unknown';
    return typeof answer === 'string' ? undefined : answer;
  }

  private offer(point: Point): boolean {
    const { axes, contains } = this.region;
    const inBox = axes.every((axis) => {
      const value = point[axis] ?? 0n;
      return value >= this.side(axis).low && value <= this.side(axis).high;
    });
    if (!inBox || !contains(point)) return false;
    const isNew = this.seen.size < this.seen.add(axes.map((axis) => point[axis]).join()).size;
    if (isNew) this.points.push(point);
    return isNew;
  }

  /** Moves one coordinate as far towards a limit as `reach` can take it, by bisection. */
  private async stretch(
    from: Point,
    axis: number,
    limit: bigint,
    reach: (point: Point, value: bigint) => Point | undefined | Promise<Point | undefined>,
  ): Promise<Point> {
    let [best, goal, far] = [from, limit, limit];
    const step = limit < (from[axis] ?? 0n) ? -1n : 1n;
    while ((far - (best[axis] ?? 0n)) * step > 0n) {
      const attempt = reach(best, goal);
      const reached = attempt instanceof Promise ? await attempt : attempt;
      if (reached) best = reached;
      else far = goal - step;
      goal = far - (far - (best[axis] ?? 0n)) / 2n;
    }
    return best;
  }

  /** Finds each input's least and greatest value, and narrows the box to them. */
  private async findExtremes(first: Point): Promise<void> {
    const { axes, ranges, contains } = this.region;
    const ends = axes.flatMap((axis) => [
      { axis, beyond: '<', limit: this.side(axis).low, point: first },
      { axis, beyond: '>', limit: this.side(axis).high, point: first },
    ]);
    for (const end of ends) {
      end.point = await this.stretch(first, end.axis, end.limit, (point, value) => {
        const moved = point.with(end.axis, value);
        return contains(moved) ? moved : undefined;
      });
    }
    const further = ({ beyond, axis, point }: (typeof ends)[number]): string => this.compare(beyond, axis, point[axis]);
    // Moving one input at a time usually reaches them all, which one question confirms.
    const short = ends.filter(({ point, axis, limit }) => point[axis] !== limit);
    if (short.length > 0 && (await this.solve(`(or ${short.map(further).join(' ')})`))) {
      for (const end of short) {
        const start = await this.solve(further(end));
        if (!start) continue;
        end.point = await this.stretch(start, end.axis, end.limit, (_, value) =>
          this.solve(this.compare(`${end.beyond}=`, end.axis, value)),
        );
      }
    }
    for (const { point } of ends) this.offer(point);
    this.offer(first);
    if (this.stumped) return;
    this.box = ranges.map((range, axis) => {
      const [low, high] = ends.filter((end) => end.axis === axis).map(({ point }) => point[axis]);
      return { low: low ?? range.low, high: high ?? range.high };
    });
  }

  private enumerate(): RegionSurvey {
    const { axes, contains } = this.region;
    const [edge, inner]: [Point[], Point[]] = [[], []];
    for (const own of pointsOf(axes.map((axis) => this.side(axis)))) {
      const point = this.box.map(({ low }, axis) => own[axes.indexOf(axis)] ?? low);
      if (!contains(point)) continue;
      const isEdge = axes.every((axis) => {
        const value = point[axis] ?? 0n;
        const { low, high } = this.side(axis);
        return value === low || value === high || ![-1n, 1n].every((step) => contains(point.with(axis, value + step)));
      });
      // Shuffled as they come, since only the first few may be taken.
      const list = isEdge ? edge : inner;
      const place = isEdge ? list.length : this.random.below(list.length + 1);
      list.push(list[place] ?? point);
      list[place] = point;
    }
    return { values: [...edge, ...inner], boundaries: edge.length, complete: true, box: this.box };
  }

  private visitLandmarks(): void {
    const { axes, landmarks } = this.region;
    const from = this.points[0] ?? this.box.map(({ low }) => low);
    for (const axis of axes) {
      const { low, high } = this.side(axis);
      for (const landmark of landmarks.filter((value) => value >= low - 1n && value <= high + 1n)) {
        for (const step of [0n, -1n, 1n]) this.offer(from.with(axis, landmark + step));
      }
    }
  }

  private vary(): Point {
    const { random, points } = this;
    if (points.length === 0) return this.box.map(({ low, high }) => random.near(0n, low, high));
    const from = random.pick(points);
    const axis = random.pick(this.region.axes);
    const { low, high } = this.side(axis);
    const here = from[axis] ?? low;
    const way = random.below(5);
    if (way === 0) return from.with(axis, random.between(low, high));
    if (way === 1) return from.with(axis, random.near(here, low, high));
    if (way === 2) return from.with(axis, random.near(0n, low, high));
    // A step along the line through two points keeps equations, and one of their whole distance keeps remainders.
    const difference = random.pick(points).map((value, index) => value - (from[index] ?? 0n));
    const divisor = random.below(2) ? this.region.axes.map((index) => difference[index] ?? 0n).reduce(gcd, 0n) : 1n;
    const stride = divisor && (difference[axis] ?? 0n) / divisor;
    const goal = random.below(2) ? random.between(low, high) : random.near(0n, low, high);
    const steps = stride && (goal - here) / stride;
    return from.map((value, index) => value + (steps && (steps * (difference[index] ?? 0n)) / divisor));
  }
}

/** At least `count` values of a region if it has so many and they can be found, boundaries first. */
export function survey(region: Region, ask: Ask, count: number, random: Random): Promise<RegionSurvey> {
  return new Surveyor(region, ask, random).survey(count);
}
