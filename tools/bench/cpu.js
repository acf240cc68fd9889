import { readFileSync } from 'node:fs';

export const TICKS_PER_SECOND = 100;

/** Of a process and of every child that it has waited for. */
function cpuSoFar(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

export async function cpuSeconds(work, pid = 'self') {
  const before = cpuSoFar(pid);
  await work();
  return cpuSoFar(pid) - before;
}
