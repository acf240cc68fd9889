import type { Tree } from '@nx/devkit';
import { adopt } from './adopt.js';

export const description = 'Sets up nx-ada: finds the project files, and adds first tests for their mains and proofs.';

export const properties = {};

export default function init(tree: Tree): void {
  console.log(adopt(tree, process.env).join('\n'));
}
