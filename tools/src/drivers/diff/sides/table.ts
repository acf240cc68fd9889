import type { UserCode } from '../../../harness/code.js';
import { inputsOf, outputOf, type AdaType, type Callable } from '../operations/callables.js';
import { sortOf } from '../operations/operation.js';

const BUILT_IN_GENERATORS: Record<string, string | undefined> = {
  string: 'Arbitrary.Text (0, 12)',
  float: 'Float (Arbitrary.Real (-1.0E6, 1.0E6))',
  long_float: 'Arbitrary.Real (-1.0E6, 1.0E6)',
};

/** Everything that the harness can call or make, numbered from 1. */
export class HarnessTable {
  readonly types: AdaType[];
  private readonly numbers: Map<Callable | string, number>;

  constructor(
    readonly callables: readonly Callable[],
    private readonly generators: Record<string, string>,
  ) {
    const all = callables.flatMap((callable) => [...inputsOf(callable).map(({ type }) => type), outputOf(callable)]);
    this.types = [...new Map(all.map((type) => [type.text.toLowerCase(), type])).values()];
    const keys = [callables, this.types.map(({ text }) => text.toLowerCase())];
    this.numbers = new Map(keys.flatMap((list) => list.map((key, index) => [key, index + 1] as const)));
  }

  numberOf(item: AdaType | Callable): number {
    return this.numbers.get('subprogram' in item ? item : item.text.toLowerCase()) ?? 0;
  }

  generatorOf(type: AdaType): UserCode | undefined {
    const key = Object.keys(this.generators).find((name) => name.toLowerCase() === sortOf(type));
    const text = key === undefined ? BUILT_IN_GENERATORS[type.root] : this.generators[key];
    return text === undefined ? undefined : { text, key: ['generators', key ?? type.text] };
  }

  /** A generator sees the names of the first package that has the type, so each side makes its own values. */
  homeOf(type: AdaType): string {
    const has = (callable: Callable): boolean =>
      [...callable.parameters.map((parameter) => parameter.type), outputOf(callable)].some(
        ({ root }) => root === type.root,
      );
    return this.callables.find(has)?.home ?? '';
  }
}
