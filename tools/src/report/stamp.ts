import { runProcess, succeeded } from '../process/run-process.js';

/** When a report was made, and of what. */
export interface Stamp {
  /** In ISO 8601. */
  madeAt: string;
  /** The commit that was checked out. Absent outside a repository. */
  commit?: string;
}

export async function stampOf(root: string): Promise<Stamp> {
  const args = ['rev-parse', '--quiet', '--verify', 'HEAD'];
  const ending = await runProcess({ program: 'git', args, cwd: root, env: process.env });
  const commit = succeeded(ending) ? ending.output.toString().trim() : undefined;
  return { madeAt: new Date().toISOString(), commit };
}

export function stampText({ madeAt, commit }: Stamp): string {
  return `Made at ${madeAt}${commit === undefined ? ', outside any commit' : ` on commit ${commit}`}`;
}
