import { takeCoverage } from 'node:v8';
import { removeTempFolders } from './folders.js';

afterAll(removeTempFolders);
// Jest kills a worker that is slow to exit, and with it all that c8 would have seen.
afterAll(() => takeCoverage());
