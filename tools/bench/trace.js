// Runs the benchmark traces end to end, compiling included, and compares them with VDMJ's recorded speed.
// Usage: node tools/bench/trace.js [name ...]    (default: all6)
import { recorded, traceTest, twins } from '../test/drivers/trace/support.js';
import { removeTempFolders } from '../test/support/folders.js';
import { TestWorkspace } from '../test/support/workspace.js';
import { cpuSeconds } from './cpu.js';

const withArgument = (trace) => trace.replaceAll('()', '(S)').replaceAll('Push(', 'Push(S, ');
const STATES = {
  'in declare': (trace) => ({ with: ['Stacks'], declare: 'S : Stack;', traces: { t: withArgument(trace) } }),
  'in a package': (trace) => ({ with: ['The_Stack'], traces: { t: trace } }),
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['all6']) {
  const { trace, count, vdmjCpuSeconds } = recorded.benchmarkTraces.find((each) => each.name === name);
  for (const [state, settings] of Object.entries(STATES)) {
    const workspace = new TestWorkspace(traceTest(name, settings(trace), twins));
    let counts;
    const seconds = await cpuSeconds(async () => ({ counts } = (await workspace.run())[name]));
    const ratio = vdmjCpuSeconds ? `, ${(vdmjCpuSeconds / seconds).toFixed(1)} times VDMJ` : '';
    console.log(
      `${name}, state ${state}: ${seconds.toFixed(2)} CPU s, ${Math.round(count / seconds)} cases per CPU s${ratio}`,
      counts,
    );
  }
}
console.log(`Peak memory of Node: ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB`);
removeTempFolders();
