import { limit } from '../language/limits.js';
import { SKIP, type Step } from './steps.js';

/** A numbered set of cases that is never listed. The order is VDMJ's. */
export interface Space {
  count: number;
  /** The steps in its longest case. */
  longest: number;
  /** Roughly, the objects that it holds on to. */
  weight: number;
  /** Appends the steps of one case. The first has the index 0. */
  write: (index: number, steps: Step[]) => void;
}

function checked(space: Space): Space {
  limit('numbered', space.count);
  limit('steps', space.longest);
  return space;
}

export function single(step: Step): Space {
  return { count: 1, longest: 1, weight: 1, write: (_, steps) => void steps.push(step) };
}

function writeDigit(part: Space, index: number, steps: Step[]): number {
  const digit = index % part.count;
  part.write(digit, steps);
  return (index - digit) / part.count;
}

/** The leftmost part changes fastest. */
export function sequenceSpace(parts: readonly Space[]): Space {
  return checked({
    count: parts.reduce((product, { count }) => product * count, 1),
    longest: parts.reduce((sum, { longest }) => sum + longest, 0),
    weight: parts.reduce((sum, { weight }) => sum + weight, 1),
    write(index, steps) {
      for (const part of parts) index = writeDigit(part, index, steps);
    },
  });
}

/** Alternatives that weigh more than this together are not kept, but made again when a case needs them. */
const MAX_KEPT = 20_000;

/** All the cases of each alternative in turn. `make` may be asked for one twice, and may say that there is none. */
export function choice(size: number, make: (position: number) => Space | undefined): Space {
  const ends = new Float64Array(size);
  let kept: (Space | undefined)[] | undefined = [];
  let [count, longest, weight] = [0, 0, 1];
  for (let position = 0; position < size; position++) {
    const part = make(position);
    weight += part?.weight ?? 1;
    if (weight > MAX_KEPT) kept = undefined;
    kept?.push(part);
    ends[position] = count += part?.count ?? 0;
    longest = Math.max(longest, part?.longest ?? 0);
  }
  let last: { position: number; part: Space | undefined } | undefined;
  return checked({
    count,
    longest,
    weight: kept ? weight : MAX_KEPT,
    write(index, steps) {
      let position = 0;
      for (let high = size - 1; position < high;) {
        const middle = (position + high) >>> 1;
        if ((ends[middle] as number) > index) high = middle;
        else position = middle + 1;
      }
      if (!kept && last?.position !== position) last = { position, part: make(position) };
      (last?.part ?? kept?.[position])?.write(position === 0 ? index : index - (ends[position - 1] as number), steps);
    },
  });
}

export function repeat(body: Space, from: number, to: number): Space {
  const times = (copies: number): Space =>
    checked({
      count: body.count ** copies,
      longest: Math.max(1, body.longest) * copies,
      weight: 1,
      write(index, steps) {
        for (let copy = 0; copy < copies; copy++) index = writeDigit(body, index, steps);
      },
    });
  times(to);
  const all = choice(to - from + 1, (position) => (from + position === 0 ? single(SKIP) : times(from + position)));
  return { ...all, weight: all.weight + body.weight };
}

/** Each order of the parts, lexicographically. Within one, the first part as declared changes fastest. */
export function permutation(parts: readonly Space[]): Space {
  const variants = sequenceSpace(parts);
  const orders = parts.reduce((product, _, position) => product * (position + 1), 1);
  return checked({
    count: orders * variants.count,
    longest: variants.longest,
    weight: variants.weight,
    write(index, steps) {
      const waiting = parts.map((part) => {
        const own: Step[] = [];
        index = writeDigit(part, index, own);
        return own;
      });
      for (let block = orders; waiting.length > 0; index %= block) {
        block /= waiting.length;
        for (const step of waiting.splice(Math.floor(index / block), 1).flat()) steps.push(step);
      }
    },
  });
}

/** The steps of the case with this number, which starts from 1. */
export function caseOf(space: Space, number: number): Step[] {
  const steps: Step[] = [];
  space.write(number - 1, steps);
  return steps;
}
