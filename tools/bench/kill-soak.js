// The long form of the SIGKILL test. Usage: node tools/bench/kill-soak.js [rounds] [seed]
import { removeTempFolders } from '../test/support/folders.js';
import { killSoak } from '../test/support/kill-soak.js';

const [rounds = 200, seed = 1] = process.argv.slice(2).map(Number);
const { faults, interrupted } = await killSoak(rounds, seed).finally(removeTempFolders);
console.log([...faults, `${rounds} runs, ${interrupted} killed before their end, ${faults.length} faults`].join('\n'));
process.exitCode = faults.length > 0 ? 1 : 0;
