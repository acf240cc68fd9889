#!/usr/bin/env node
import { updateSessionTestCommand } from '../commands/update-session-test.js';
import { main, throwingOnExit } from '../main.js';

await main(throwingOnExit(updateSessionTestCommand()));
