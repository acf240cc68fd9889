import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { cpuSeconds, TICKS_PER_SECOND } from '../cpu.js';

/** The CPU time and memory of the Node processes that carry `mark`, which are Nx's and ours, not the tools'. */
function sampleNodeProcesses(mark, cpuByPid) {
  let mebibytes = 0;
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    try {
      const [, name, rest] = /\((.*)\) (.*)/s.exec(readFileSync(`/proc/${pid}/stat`, 'latin1'));
      if (!/^(node|nx)/.test(name) || !readFileSync(`/proc/${pid}/environ`).includes(mark)) continue;
      const fields = rest.split(' ').map(Number);
      const isExecutor = readFileSync(`/proc/${pid}/cmdline`).includes('run-batch');
      cpuByPid.set(pid, { isExecutor, seconds: (fields[11] + fields[12]) / TICKS_PER_SECOND });
      mebibytes += fields[21] / 256;
    } catch {
      // The process has just ended.
    }
  }
  return mebibytes;
}

/** Adopts and waits for orphans. gnatprove does not wait for its server, so the provers' time would be counted nowhere. */
const ADOPTING = `syscall(${process.arch === 'arm64' ? 167 : 157}, 36, 1); my $child = fork or exec @ARGV;
while ((my $ended = wait) > 0) { $status = $? if $ended == $child } exit($status ? 1 : 0)`;

/** Runs a command, and gives its wall time and the CPU time of all its processes. */
export async function measureWithCpu(program, args, options) {
  let run;
  const cpu = await cpuSeconds(async () => (run = await measure('perl', ['-e', ADOPTING, program, ...args], options)));
  return { ...run, cpu };
}

/** Runs a command and gives its wall time. With `sampled`, also Node's CPU time and peak memory. */
export async function measure(program, args, { sampled, ...options }) {
  const mark = randomUUID();
  const cpuByPid = new Map();
  let peakMib = 0;
  const sampler = sampled && setInterval(() => (peakMib = Math.max(peakMib, sampleNodeProcesses(mark, cpuByPid))), 200);
  const env = { ...options.env, ...(sampled && { BENCH_MARK: mark }) };
  const { durationMs, exitCode, all } = await execa(program, args, {
    ...options,
    env,
    reject: false,
    all: true,
    extendEnv: false,
  });
  clearInterval(sampler);
  const cpuOf = (samples) => samples.reduce((sum, { seconds }) => sum + seconds, 0);
  return {
    seconds: durationMs / 1000,
    exitCode,
    output: all,
    peakMib,
    nodeCpu: cpuOf([...cpuByPid.values()]),
    executorCpu: cpuOf([...cpuByPid.values()].filter(({ isExecutor }) => isExecutor)),
  };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs the contenders in turn, `rounds` times, and gives the median seconds of each. */
export async function inTurn(rounds, contenders) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) times[name].push((await run()).seconds);
  }
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)]));
}
