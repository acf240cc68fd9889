#!/usr/bin/env node
import { runTestsCommand } from '../commands/run-tests.js';
import { main } from '../main.js';

await main(runTestsCommand());
