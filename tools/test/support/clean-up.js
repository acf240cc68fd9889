import { takeCoverage } from 'node:v8';
import { removeTempFolders } from './folders.js';

afterAll(removeTempFolders);
// Jest kills a worker that is slow to exit, and with it the record of the lines that it ran.
afterAll(() => takeCoverage());
