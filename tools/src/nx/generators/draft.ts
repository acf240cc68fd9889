import { join, relative } from 'node:path';
import type { TestFiles } from '../../adopt/first-test.js';

/** The part of Nx's `Tree` that set-up needs, so that it also runs where Nx is not installed. */
export interface Draft {
  root: string;
  exists: (path: string) => boolean;
  read: (path: string) => Buffer | null;
  write: (path: string, content: string | Buffer) => void;
}

/** The path from `folder` to one of our JSON Schemas. */
export function schemaPath(draft: Draft, folder: string, name: 'test' | 'workspace'): string {
  // Where Nx puts plugins in a repository that has no package.json.
  const installation = draft.exists('package.json') ? '' : '.nx/installation';
  const schema = join(draft.root, installation, `node_modules/nx-ada/dist/schemas/${name}.json`);
  const path = relative(join(draft.root, folder), schema);
  return path.startsWith('../') ? path : `./${path}`;
}

export function writeTest(draft: Draft, folder: string, files: TestFiles): void {
  const forEditors = `# yaml-language-server: $schema=${schemaPath(draft, folder, 'test')}\n`;
  for (const [name, content] of Object.entries({ ...files, 'test.yaml': forEditors + files['test.yaml'] }))
    draft.write(join(folder, name), content);
}
