import { join } from 'node:path';
import { TestError } from '../../errors.js';
import { readIfPresent } from '../../files/read.js';
import { remove, writeFile } from '../../files/write.js';
import { shellLine } from '../../process/quote.js';
import { chooseProvers } from '../../steps/choose-provers.js';
import type { TestRun } from '../../steps/test-run.js';
import { gnatprove, proverName } from '../../toolchain/gnatprove.js';

/** As support libraries spell them. They ask for provers that no public release comes with. */
const PROVERS = ['cvc5', 'cvc4', 'altergo', 'z3', 'colibri', 'coq'];
/** From here on, a status is the shell's word for a program that did not start or that a signal ended. */
const FIRST_SHELL_STATUS = 126;

/**
 * The gnatprove of a legacy test. It starts the real one with the provers that there are, and keeps a record of its
 * calls. A link would not do: whoever follows it finds the real installation.
 */
export class GnatproveScript {
  private readonly proverLists: string;
  private readonly breakdowns: string;

  constructor(
    private readonly run: TestRun,
    private readonly folder: string,
  ) {
    this.proverLists = join(folder, 'prover-lists');
    this.breakdowns = join(folder, 'breakdowns');
  }

  async write(): Promise<void> {
    const { tools, options, libraries } = this.run.setting;
    const { path, facts } = await tools.require(gnatprove);
    const usable = (options.provers ?? libraries.workspace.provers ?? facts.provers).map(proverName);
    const leftOut = PROVERS.filter((name) => !usable.includes(name));
    const script = `#!/bin/sh
for given; do
  shift
  case $given in --prover=*)
    echo "$given" >> ${shellLine([this.proverLists])}
    kept=
    for name in $(echo "\${given#*=}" | tr , ' '); do
      case ' ${leftOut.join(' ')} ' in *" $name "*) ;; *) kept=$kept,$name ;; esac
    done
    [ -z "$kept" ] || given=--prover=\${kept#,}
  esac
  set -- "$@" "$given"
done
${shellLine([path])} "$@"
status=$?
[ $status -lt ${FIRST_SHELL_STATUS} ] || echo $status >> ${shellLine([this.breakdowns])}
exit $status
`;
    remove(this.folder);
    writeFile(join(this.folder, 'gnatprove'), script, { mode: 0o755 });
  }

  /** Notes the provers that were left out. Throws if a call could not judge, which the test's script would not show. */
  async review(): Promise<void> {
    const linesOf = (path: string): string[] => readIfPresent(path)?.toString().match(/.+/g) ?? [];
    const [status] = linesOf(this.breakdowns);
    if (status !== undefined)
      throw new TestError(
        `gnatprove crashed, was killed or could not start (status ${status}), so the test was not judged.`,
      );
    for (const list of new Set(linesOf(this.proverLists))) await chooseProvers(this.run, [list]);
  }
}
