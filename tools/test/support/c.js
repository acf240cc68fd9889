import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';

/** Compiles C text into a program, or with `-c` into an object. */
export function compileC(output, source, ...switches) {
  mkdirSync(dirname(output), { recursive: true });
  execFileSync('gcc', ['-w', '-std=gnu89', '-x', 'c', '-', '-o', output, ...switches], { input: source });
}
