#!/usr/bin/env node
import { runCompiled } from '../compiled-script.js';

await runCompiled('run-tests');
