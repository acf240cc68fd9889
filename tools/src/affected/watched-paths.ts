import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import type { Libraries } from '../library/libraries.js';
import type { Entry } from '../plan/catalogue.js';
import { allFiles, gatherInputs, type Inputs } from '../plan/inputs.js';
import type { Surroundings } from '../plan/surroundings.js';
import type { Workspace } from '../suite/workspace.js';
import { declaredPatterns } from './path-patterns.js';

export type AnySurroundings = Pick<Surroundings<{ libraries: Libraries }>, 'of' | 'finder'>;

export interface Watched {
  /** Absent if they cannot be read. */
  inputs?: Inputs;
  /** Those of the crates that give the test its environment. */
  manifests: string[];
  /** Absolute, with `*` and `**`. */
  patterns: string[];
}

/** Works out the paths at which a change is known to matter to a test: what it is built from, and what it declares. */
export class WatchedPaths {
  private readonly realPaths = new Map<string, string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly surroundings: AnySurroundings,
  ) {}

  async of(entry: Entry): Promise<Watched> {
    const { root } = this.workspace;
    const { inputs, manifests } = await this.tryGather(entry);
    const folders =
      entry.library === undefined ? [...new Set([entry.test.folder, ...(inputs?.client.origins ?? [])])] : [];
    const isPlainlyOwn = (path: string): boolean => inputs?.client.hasLinks === false && inputs.client.holds(path);
    const files = (inputs ? allFiles(inputs) : []).flatMap(({ origin }) =>
      !origin || isPlainlyOwn(origin.path) ? [] : [origin.path, this.realPath(origin.path)],
    );
    const built = [...files, ...(inputs?.tree?.watched ?? [])];
    const patterns = [
      join(root, 'workspace.json'),
      ...manifests,
      ...declaredPatterns(root, this.workspace.inputs ?? []),
      ...declaredPatterns(entry.test.folder, entry.runnable?.settings.inputs ?? []),
      ...folders.map((folder) => join(folder, '**/*')),
      ...built.filter((path) => !folders.some((folder) => isWithin(folder, path))),
    ];
    return { inputs, manifests, patterns };
  }

  private async tryGather(entry: Entry): Promise<Omit<Watched, 'patterns'>> {
    const { test, runnable } = entry;
    if (!runnable) return { manifests: [] };
    try {
      const { libraries } = await this.surroundings.of(entry);
      return {
        inputs: gatherInputs(test, runnable, libraries, {}),
        manifests: this.surroundings.finder.watchedBy(test.folder, runnable.settings),
      };
    } catch {
      // The test reports this itself when it runs.
      return { manifests: [] };
    }
  }

  private realPath(path: string): string {
    return remember(this.realPaths, path, () => realpathSync.native(path));
  }
}
