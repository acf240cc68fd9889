// Runs the benchmark traces end to end, compiling included, and compares them with VDMJ's recorded speed.
// Usage: node tools/bench/trace.js [name ...]    (default: all6)
import { readFileSync } from 'node:fs';
import { recorded, traceTest, twins } from '../test/drivers/trace/support.js';
import { removeTempFolders } from '../test/support/folders.js';
import { TestWorkspace } from '../test/support/workspace.js';

const TICKS_PER_SECOND = 100;

/** Of this process and of every child that has been waited for. */
function cpuSeconds() {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

const withArgument = (trace) => trace.replaceAll('()', '(S)').replaceAll('Push(', 'Push(S, ');
const STATES = {
  'in declare': (trace) => ({ with: ['Stacks'], declare: 'S : Stack;', traces: { t: withArgument(trace) } }),
  'in a package': (trace) => ({ with: ['The_Stack'], traces: { t: trace } }),
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['all6']) {
  const { trace, count, vdmjCpuSeconds } = recorded.benchmarkTraces.find((each) => each.name === name);
  for (const [state, settings] of Object.entries(STATES)) {
    const workspace = new TestWorkspace(traceTest(name, settings(trace), twins));
    const before = cpuSeconds();
    const { counts } = (await workspace.run())[name];
    const seconds = cpuSeconds() - before;
    const ratio = vdmjCpuSeconds ? `, ${(vdmjCpuSeconds / seconds).toFixed(1)} times VDMJ` : '';
    console.log(
      `${name}, state ${state}: ${seconds.toFixed(2)} CPU s, ${Math.round(count / seconds)} cases per CPU s${ratio}`,
      counts,
    );
  }
}
console.log(`Peak memory of Node: ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB`);
removeTempFolders();
