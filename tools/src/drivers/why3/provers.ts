import { TestError } from '../../errors.js';
import { proverName } from '../../toolchain/gnatprove.js';
import type { Toolbox } from '../../toolchain/toolbox.js';
import { why3, type Why3Facts, type Why3Prover } from '../../toolchain/why3.js';

/** The provers that Why3 finds on this machine. */
export class Provers {
  private constructor(private readonly installed: Why3Facts['provers']) {}

  static async of(tools: Toolbox): Promise<Provers> {
    return new Provers((await tools.require(why3)).facts.provers);
  }

  find(name: string): Why3Prover | undefined {
    return this.installed[proverName(name)];
  }

  /** Those of these that are installed. Throws if none is. */
  among(names: readonly string[]): [Why3Prover, ...Why3Prover[]] {
    const [first, ...rest] = names.flatMap((name) => this.find(name) ?? []);
    if (!first) throw this.lack(names[0] ?? '');
    return [first, ...rest];
  }

  /** One of these if possible, or else another. Throws if there is none at all. */
  any(preferred: readonly string[]): Why3Prover {
    return this.among([...preferred, ...Object.keys(this.installed)])[0];
  }

  /** The error for a prover that is needed and absent. `need` is a sentence that says what for. */
  lack(name: string, need = ''): TestError {
    const others = Object.keys(this.installed).join(', ') || 'none';
    return new TestError(
      `Why3 finds no prover ${name} on PATH. It has: ${others}. ${need}Try "apt-get install ${name.toLowerCase()}".`,
    );
  }
}
