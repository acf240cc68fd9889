import { existsSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { UsageError } from '../errors.js';
import { isWithin } from '../files/paths.js';
import type { Plan } from '../plan/planner.js';
import { gitLines } from '../process/git.js';
import { libraryPaths } from '../run/private-runs.js';
import { loadWorkspace, type Workspace } from '../suite/workspace.js';

/** The base revision, in a clone that leaves the user's repository as it is. */
export class BaseCopy {
  private constructor(
    private readonly revision: string,
    private readonly workingTree: string,
    private readonly folder: string,
  ) {}

  /** `root` is any folder of the repository. */
  static async checkOut(root: string, revision: string, folder: string): Promise<BaseCopy> {
    const [top = root] = await gitLines(root, 'rev-parse', '--show-toplevel');
    const [commit] = await gitLines(root, 'rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`).catch(
      () => [],
    );
    if (commit === undefined) throw new UsageError(`--base: git knows no revision "${revision}".`);
    await gitLines(root, 'clone', '--quiet', '--shared', '--no-checkout', top, folder);
    await gitLines(folder, 'checkout', '--quiet', '--detach', commit);
    return new BaseCopy(revision, top, folder);
  }

  /** A path outside the working tree stays as it is. */
  locate(path: string): string {
    return isWithin(this.workingTree, path) ? join(this.folder, relative(this.workingTree, path)) : path;
  }

  counterpartOf({ root }: Workspace): Workspace {
    const copy = this.locate(realpathSync(root));
    if (!existsSync(copy)) throw new UsageError(`--base: ${this.revision} does not have this workspace.`);
    return loadWorkspace(copy);
  }

  /** An absolute path or link would have both sides time the same code, and find no change. */
  refuseWorkingTree(plan: Plan): void {
    const shared = [...('decided' in plan ? [] : plan.client.origins), ...libraryPaths(plan)]
      .map((path) => realpathSync(path))
      .find((path) => isWithin(this.workingTree, path) && !isWithin(this.folder, path));
    if (shared === undefined) return;
    throw new UsageError(
      `Under ${this.revision}, ${plan.entry.test.name} would still read ${shared} of the working tree. ` +
        'Name it by a relative path.',
    );
  }
}
