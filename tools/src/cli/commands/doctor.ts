import { Command } from 'commander';
import { withConditions, type Conditions } from '../conditions.js';
import { EXIT } from '../main.js';

async function doctor(given: Conditions): Promise<void> {
  const { examine } = await import('../doctor/examine.js');
  const { lines, problems } = await examine(given);
  console.log(lines.join('\n'));
  console.log(
    problems === 0 ? '\nNo problem found.' : `\n${problems} ${problems === 1 ? 'problem' : 'problems'} found.`,
  );
  if (problems > 0) process.exitCode = EXIT.failure;
}

export function doctorCommand(): Command {
  return withConditions(new Command('doctor'))
    .description('Shows the tools, provers and libraries that a run would use, and how to get what is missing.')
    .action(doctor);
}
