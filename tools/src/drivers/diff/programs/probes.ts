import { remember } from '../../../files/memo.js';
import { hasOutput, isComparable, type Domain, type Operation } from '../operations/operation.js';
import { call, inputNamer, programOf, sequence, type Expression, type Program } from './program.js';

/** Of each kind. Beyond it, random programs take over. */
const MAX_PAIRS = 1000;

/** For each sort, the operations that give it. */
export type Makers = Map<string, Operation[]>;

/** The operations whose every argument can be made, each after the ones that make its arguments. */
export function callableOf(operations: readonly Operation[]): { callable: Operation[]; makers: Makers } {
  const callable = new Set<Operation>();
  const makers: Makers = new Map();
  const canMake = ({ domain }: { domain: Domain }): boolean => domain.hasInputs || makers.has(domain.sort);
  for (let before = -1; before < callable.size;) {
    before = callable.size;
    for (const operation of operations.filter((each) => !callable.has(each) && each.parameters.every(canMake))) {
      callable.add(operation);
      remember(makers, operation.result.sort, () => []).push(operation);
    }
  }
  return { callable: [...callable], makers };
}

/** Every item of `firsts` with its first partner, then with its second, and so on up to the limit. */
function pairs(
  firsts: Operation[],
  partnersOf: (first: Operation, index: number) => (turn: number) => Operation | undefined,
): [Operation, Operation][] {
  const partners = firsts.map(partnersOf);
  const found: [Operation, Operation][] = [];
  for (let turn = 0, before = -1; before < found.length && found.length < MAX_PAIRS; turn++) {
    before = found.length;
    for (const [index, first] of firsts.entries()) {
      const second = partners[index]?.(turn);
      if (second) found.push([first, second]);
    }
  }
  return found;
}

/**
 * The programs that are not left to chance: a call of each operation that cannot run on inputs alone, a look into
 * each result that cannot be compared, and, where there is state, each operation after each.
 */
export function probes(operations: readonly Operation[], keepsState: boolean): Program[] {
  const { callable, makers } = callableOf(operations);
  /** `maker` gives the arguments of its sort. */
  const onInputs = (operation: Operation, fresh: (stem: string) => string, maker?: Operation): Expression =>
    call(
      operation,
      operation.parameters.map(({ name, domain }) => {
        if (domain.sort === maker?.result.sort) return onInputs(maker, fresh);
        if (domain.hasInputs) return { kind: 'input', name: fresh(name), domain };
        return onInputs(makers.get(domain.sort)?.[0] as Operation, fresh);
      }),
    );
  const observers = callable.filter((operation) => isComparable(operation) && hasOutput(operation));
  const looks = pairs(
    callable.filter((operation) => !isComparable(operation)),
    ({ result }) => {
      const fitting = observers.filter(({ parameters }) =>
        parameters.some(({ domain }) => domain.sort === result.sort),
      );
      return (turn) => fitting[turn];
    },
  );
  const sequences = pairs(
    keepsState ? callable : [],
    (_, index) => (turn) => (turn < observers.length ? observers[(index + turn) % observers.length] : undefined),
  );
  const bodies = [
    ...callable
      .filter(({ parameters }) => parameters.some(({ domain }) => !domain.hasInputs))
      .map((operation) => onInputs(operation, inputNamer())),
    ...looks.map(([maker, observer]) => onInputs(observer, inputNamer(), maker)),
    ...sequences.map((both) => {
      const fresh = inputNamer();
      return sequence([onInputs(both[0], fresh)], onInputs(both[1], fresh), fresh);
    }),
  ];
  return [...new Map(bodies.map((body) => programOf(body, 'generated')).map((each) => [each.text, each])).values()];
}
