#!/usr/bin/env node
import { Command } from 'commander';
import { acceptCommand } from '../commands/accept.js';
import { caseCommand } from '../commands/case.js';
import { doctorCommand } from '../commands/doctor.js';
import { explainCommand } from '../commands/explain.js';
import { initCommand } from '../commands/init.js';
import { mergeCommand } from '../commands/merge.js';
import { mutateCommand } from '../commands/mutate.js';
import { perfCommand } from '../commands/perf.js';
import { sparklibTreeCommand } from '../commands/sparklib-tree.js';
import { watchCommand } from '../commands/watch.js';
import { main, throwingOnExit } from '../main.js';

const commands = [
  // One line a command.
  acceptCommand(),
  caseCommand(),
  doctorCommand(),
  explainCommand(),
  initCommand(),
  mergeCommand(),
  mutateCommand(),
  perfCommand(),
  sparklibTreeCommand(),
  watchCommand(),
];

const program = new Command('nx-ada').description('Tools around the Ada tests of an Nx workspace.');
for (const command of commands) program.addCommand(command);
await main(throwingOnExit(program));
