import { generatorKey, ValueCode } from '../../../harness/values/value-code.js';
import type { AdaType, Types } from '../../../harness/values/description.js';
import type { UserCode } from '../../../harness/code.js';
import { inputsOf, outputOf, type Callable } from '../operations/callables.js';
import { sortOf } from '../operations/operation.js';

/** Everything that the harness can call or make, numbered from 1. */
export class HarnessTable {
  readonly types: AdaType[];
  /** For the harness. An exported case has its own. */
  readonly values: ValueCode;
  private readonly numbers: Map<Callable | string, number>;

  constructor(
    readonly callables: readonly Callable[],
    private readonly generators: Record<string, string>,
    readonly described: Types,
  ) {
    this.values = new ValueCode(described, (type) => this.generatorOf(type));
    const all = callables.flatMap((callable) => [...inputsOf(callable).map(({ type }) => type), outputOf(callable)]);
    this.types = [...new Map(all.map((type) => [type.text.toLowerCase(), type])).values()];
    const keys = [callables, this.types.map(({ text }) => text.toLowerCase())];
    this.numbers = new Map(keys.flatMap((list) => list.map((key, index) => [key, index + 1] as const)));
  }

  numberOf(item: AdaType | Callable): number {
    return this.numbers.get('subprogram' in item ? item : item.text.toLowerCase()) ?? 0;
  }

  generatorOf(type: AdaType): UserCode | undefined {
    const key = generatorKey(this.generators, type);
    return key === undefined ? undefined : { text: this.generators[key] ?? '', key: ['generators', key] };
  }

  /** Whether its values are made from its description, for want of a generator. Both sides must allow that. */
  isDerived(type: AdaType): boolean {
    const isMakeable = (other: AdaType): boolean => sortOf(other) !== sortOf(type) || !this.values.obstacleTo(other);
    return !this.generatorOf(type) && this.types.every(isMakeable);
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
