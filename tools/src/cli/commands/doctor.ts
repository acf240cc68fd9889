import { Command } from 'commander';
import { EXIT } from '../main.js';
import { withOptions } from '../options.js';

async function doctor(_: unknown, command: Command): Promise<void> {
  const { examine } = await import('../examine.js');
  const { lines, problems } = await examine(command);
  console.log(lines.join('\n'));
  console.log(
    problems === 0 ? '\nNo problem found.' : `\n${problems} ${problems === 1 ? 'problem' : 'problems'} found.`,
  );
  if (problems > 0) process.exitCode = EXIT.failure;
}

export function doctorCommand(): Command {
  return withOptions(new Command('doctor'))
    .description('Shows the tools, provers and libraries that a run would use, and how to get what is missing.')
    .action(doctor);
}
