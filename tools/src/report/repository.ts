import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

/** The workspace's path within its git repository, '' at the top. CI services take every path from that top. */
export function pathInRepository(workspaceRoot: string): string {
  for (let folder = workspaceRoot; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return relative(folder, workspaceRoot);
  }
  return '';
}
