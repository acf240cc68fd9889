#!/usr/bin/env node
import { updateSessionTestCommand } from '../commands/update-session-test.js';
import { main } from '../main.js';

await main(updateSessionTestCommand());
