import type { Tree } from '@nx/devkit';
import { adopt } from './adopt.js';

export const description = 'Sets up nx-ada: finds the project files, and adds first tests for their mains and proofs.';

export const properties = {};

export default async function init(tree: Tree): Promise<void> {
  console.log((await adopt(tree, process.env)).join('\n'));
}
