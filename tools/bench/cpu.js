import { readFileSync } from 'node:fs';

export const TICKS_PER_SECOND = 100;

/** Of this process and of every child that has been waited for. */
function cpuSoFar() {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

export async function cpuSeconds(work) {
  const before = cpuSoFar();
  await work();
  return cpuSoFar() - before;
}
