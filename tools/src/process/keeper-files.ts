import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, mkdirSync, mkdtempSync, openSync, renameSync } from 'node:fs';
import { arch, tmpdir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../errors.js';
import { remember } from '../files/memo.js';
import { packageRoot } from '../files/paths.js';
import { remove } from '../files/write.js';

const KEEPER_SOURCES = join(packageRoot, 'libs/keeper');
const BUILT = join(packageRoot, 'dist/native');

export interface KeeperFiles {
  folder: string;
  program: string;
  /** The library that shows the keeper which variables a program asks for. */
  getenv: string;
  /** The same as an object, for a program that loads no library. */
  getenvObject: string;
  /** The library through which tools report their looks at files without stopping. */
  looks: string;
}

const filesIn = (folder: string): KeeperFiles => ({
  folder,
  program: join(folder, 'nx-ada-keeper'),
  getenv: join(folder, 'getenv.so'),
  getenvObject: join(folder, 'getenv.o'),
  looks: join(folder, 'looks.so'),
});

function compile({ program, getenv, getenvObject, looks }: KeeperFiles): void {
  const gcc = (...args: string[]): string | undefined => {
    const { status, error, stderr } = spawnSync('gcc', ['-O1', '-s', ...args], { cwd: KEEPER_SOURCES });
    return status === 0 ? undefined : (error?.message ?? stderr.toString());
  };
  const sources = ['-o', program, '-pthread', 'keeper.c', 'streams.c', 'calls.c', 'events.c'];
  // Linked statically, it also serves the other machines that the package goes to. Some systems cannot do that.
  const problem =
    (gcc('-static', ...sources) && gcc(...sources)) ??
    gcc('-c', '-fPIC', '-fno-stack-protector', '-o', getenvObject, 'getenv.c') ??
    gcc('-shared', '-nostdlib', '-o', getenv, getenvObject) ??
    gcc(
      '-shared',
      '-fPIC',
      '-nostdlib',
      '-ffreestanding',
      '-U_FORTIFY_SOURCE',
      '-fno-stack-protector',
      '-o',
      looks,
      'looks.c',
    );
  if (problem === undefined) return;
  throw new UsageError(
    `nx-ada runs tools under a small C program, which gcc could not compile: ${problem}\n` +
      'Install gcc and the headers of the C library, as with "apt-get install gcc libc6-dev".',
  );
}

/** The build calls this, so that the package has the keeper for the processor that it was built on. */
export function buildKeeper(): KeeperFiles {
  mkdirSync(BUILT, { recursive: true });
  const [draft, files] = [filesIn(mkdtempSync(join(BUILT, 'draft-'))), filesIn(join(BUILT, arch()))];
  try {
    compile(draft);
    mkdirSync(files.folder, { recursive: true });
    // The program comes last, since concurrent runs take it for the sign that all are there.
    for (const name of ['getenv', 'getenvObject', 'looks', 'program'] as const) renameSync(draft[name], files[name]);
    return files;
  } finally {
    remove(draft.folder);
  }
}

function buildOnFirstUse(): KeeperFiles {
  try {
    accessSync(join(packageRoot, 'dist'), constants.W_OK);
  } catch {
    const files = filesIn(mkdtempSync(join(tmpdir(), 'nx-ada-keeper-')));
    process.once('exit', () => remove(files.folder));
    compile(files);
    return files;
  }
  return buildKeeper();
}

let found: KeeperFiles | undefined;

export function keeperFiles(): KeeperFiles {
  const shipped = filesIn(join(BUILT, arch()));
  return (found ??= existsSync(shipped.program) ? shipped : buildOnFirstUse());
}

const preloadable = new Map<string, string>();

/** A value of LD_PRELOAD with one of the keeper's libraries after those that it has. */
export function withPreloaded(library: 'getenv' | 'looks', others: string | undefined): string {
  const path = keeperFiles()[library];
  // The loader splits its list at blanks and colons, and knows no quotes.
  const name = remember(preloadable, path, () =>
    /[\s:]/.test(path) ? `/proc/${process.pid}/fd/${openSync(path, 'r')}` : path,
  );
  return others ? `${others}:${name}` : name;
}
