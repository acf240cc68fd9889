import { chmodSync, cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const repository = resolve(dirname(fileURLToPath(import.meta.url)), '../../..');
export const fixtures = join(repository, 'tools/test/fixtures');

const made = [];

/** Writes `files`, a map of paths to contents. A content that starts with `#!` is made executable. */
export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
    if (typeof content === 'string' && content.startsWith('#!')) chmodSync(join(folder, path), 0o755);
  }
}

/** A folder that is removed when the test file ends. */
export function tempFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'nx-ada-test-')));
  made.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function removeTempFolders() {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true });
}

/** A copy of the compiled plugin, whose code a test may edit. */
export function copyOfPlugin() {
  const folder = tempFolder();
  for (const part of ['dist', 'package.json']) cpSync(join(repository, part), join(folder, part), { recursive: true });
  for (const part of ['node_modules', 'libs']) symlinkSync(join(repository, part), join(folder, part));
  return folder;
}
