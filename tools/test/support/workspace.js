import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { readLastRecord } from '#src/run/record.js';
import { Run } from '#src/run/run.js';
import { defaultRunOptions } from '#src/suite/run-options.js';
import { loadWorkspace } from '#src/suite/workspace.js';
import { repository, tempFolder, writeFiles } from './folders.js';

const ambient = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NX_|SPARKLIB_|NODE_OPTIONS$)/.test(name)),
);

/** A workspace in a temporary folder, with caches of its own. */
export class TestWorkspace {
  /** `config` is the content of workspace.json, or null for none. */
  constructor(files = {}, config = { libraries: {} }, name = 'workspace') {
    this.base = tempFolder();
    this.root = join(this.base, name);
    this.env = {
      ...ambient,
      NX_DAEMON: 'false',
      // It saves four processes a run. The tests of inference, installation and the example turn it on again.
      NX_ISOLATE_PLUGINS: 'false',
      NX_NO_CLOUD: 'true',
      NX_CACHE_DIRECTORY: '.nx/cache',
      TMPDIR: this.base,
    };
    this.write({
      'nx.json': JSON.stringify({ plugins: ['nx-ada'], analytics: false }),
      'package.json': '{ "name": "scratch", "private": true }',
      '.gitignore': 'node_modules\n.nx\nout\n',
      ...(config && { 'workspace.json': JSON.stringify(config) }),
      ...files,
    });
    mkdirSync(this.path('node_modules'));
    symlinkSync(repository, this.path('node_modules/nx-ada'));
    symlinkSync(join(repository, 'node_modules/nx'), this.path('node_modules/nx'));
  }

  /** A copy of the repository's own library, with the tests of its example at these paths. */
  static example(...tests) {
    const workspace = new TestWorkspace({}, JSON.parse(readFileSync(join(repository, 'workspace.json'), 'utf8')));
    for (const path of ['libs', ...tests.map((test) => join('tests', test))]) {
      cpSync(join(repository, path), workspace.path(path), { recursive: true });
    }
    return workspace;
  }

  path(...parts) {
    return join(this.root, ...parts);
  }

  write(files) {
    writeFiles(this.root, files);
  }

  read(path) {
    return readFileSync(this.path(path), 'utf8');
  }

  has(path) {
    return existsSync(this.path(path));
  }

  /** Replaces text that must be there. */
  edit(path, before, after) {
    const content = this.read(path);
    expect(content).toContain(before);
    this.write({ [path]: content.replace(before, () => after) });
  }

  /** Has Nx load the plugin from another folder. */
  usePlugin(folder) {
    rmSync(this.path('node_modules/nx-ada'));
    symlinkSync(folder, this.path('node_modules/nx-ada'));
  }

  /** Puts programs, given by name and content, first on PATH. */
  addTools(tools) {
    writeFiles(join(this.base, 'bin'), tools);
    this.env.PATH = `${join(this.base, 'bin')}:${ambient.PATH}`;
  }

  /** Starts a program in the workspace. Its `all` holds both streams, and no exit status throws. */
  start(program, args, options = {}) {
    const env = { ...this.env, ...options.env };
    return execa(program, args, {
      cwd: this.root,
      reject: false,
      all: true,
      extendEnv: false,
      stdin: 'ignore',
      ...options,
      env,
    });
  }

  nx(args, options) {
    return this.start(process.execPath, [join(repository, 'node_modules/nx/dist/bin/nx.js'), ...args], options);
  }

  /** One of our commands: `run-tests`, `update-session-test` or `nx-ada`. */
  command(name, args = [], options = undefined) {
    return this.start(process.execPath, [join(repository, `dist/bundle/${name}.js`), ...args], options);
  }

  async git(...args) {
    const result = await this.start('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args]);
    expect(result).toMatchObject({ exitCode: 0 });
    return result.stdout;
  }

  async commit() {
    if (!this.has('.git')) await this.git('init', '-q', '-b', 'main');
    await this.git('add', '-A');
    await this.git('commit', '-q', '--allow-empty', '-m', 'state');
  }

  /** The tests of out/results.json, by name. */
  results(path = 'out/results.json') {
    return Object.fromEntries(JSON.parse(this.read(path)).tests.map((test) => [test.name, test]));
  }

  open(options = {}) {
    const all = { ...defaultRunOptions(), storeFolder: join(this.base, 'store'), ...options };
    return Run.open(loadWorkspace(this.root), all, this.env);
  }

  /** Plans every test, and gives the tickets by project root. */
  async plan(options = {}) {
    const run = await this.open(options);
    return { run, tickets: Object.fromEntries((await run.plan()).map((ticket) => [ticket.entry.root, ticket])) };
  }

  /**
   * Runs tests in this process, with the real tools. Returns whole results by name.
   * `only` picks tests by name; without it, all run but the libraries' compile checks.
   */
  async run({ only, ...options } = {}, plan = undefined) {
    const { run, tickets } = plan ?? (await this.plan(options));
    const chosen = Object.values(tickets).filter(({ test }) =>
      only ? only.includes(test.name) : test.driver !== 'library',
    );
    return Object.fromEntries((await run.execute(chosen)).map((result) => [result.name, result]));
  }

  /** The result, key parts and attachments of a test's last run. */
  record(name) {
    return readLastRecord(this.root, name);
  }
}

/** One field of each result, by name. */
export const each = (results, field) =>
  Object.fromEntries(Object.entries(results).map(([name, result]) => [name, result[field]]));

/** The names of the tests that really ran. */
export const ranAfresh = (results) =>
  Object.keys(results)
    .filter((name) => !results[name].cached)
    .sort();
