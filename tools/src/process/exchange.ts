import { arch, platform } from 'node:os';
import { runProcess, succeeded } from './run-process.js';

const RENAMEAT2: Record<string, number | undefined> = { x64: 316, arm64: 276 };
const SCRIPT = 'exit(syscall($ARGV[0] + 0, -100, $ARGV[1], -100, $ARGV[2], 2) ? 1 : 0)';

/**
 * Swaps two folders in one step, and says whether it could. Node has no call for Linux's RENAME_EXCHANGE,
 * and Perl, which is part of every Debian system, has.
 */
export async function exchangeFolders(a: string, b: string): Promise<boolean> {
  const call = platform() === 'linux' ? RENAMEAT2[arch()] : undefined;
  if (call === undefined) return false;
  return succeeded(
    await runProcess({ program: '/usr/bin/perl', args: ['-e', SCRIPT, String(call), a, b], cwd: '/', env: {} }),
  );
}
