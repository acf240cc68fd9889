import type { Crate } from '../alire/manifest.js';
import { libraryFiles } from '../coverage/library-files.js';
import type { Method } from '../coverage/model.js';
import { digestOf, digestOfJson } from '../files/digest.js';
import { remember } from '../files/memo.js';
import { codeDigest } from '../files/own-code.js';
import type { Environment } from '../process/run-process.js';
import type { RunOptions } from '../suite/run-options.js';
import type { TestCase } from '../suite/test-case.js';
import type { Control } from '../suite/test-opt.js';
import type { Workspace } from '../suite/workspace.js';
import { portableValue, type DeclaredEnvironment } from '../toolchain/environment.js';
import type { Tool } from '../toolchain/toolbox.js';
import type { Entry, Runnable } from './catalogue.js';
import type { Inputs } from './inputs.js';

/** What a key is made of: a label for each thing that it covers, with that thing's digest. */
export type KeyParts = Record<string, string>;

interface Toolchain {
  key: string;
  parts: KeyParts;
}

interface Choices {
  settings: Runnable['settings'];
  test: TestCase;
  control: Control;
  tools: readonly Tool[];
  coverage: Method | undefined;
}

export function variableParts(variables: Environment, declared: DeclaredEnvironment): KeyParts {
  const parts: KeyParts = {};
  for (const [name, value] of Object.entries(variables))
    if (value !== undefined) parts[`environment/${name}`] = declared.digestOf(name, value);
  return parts;
}

export function fileParts({ client, tree }: Inputs, crates: readonly Crate[]): KeyParts {
  const parts: KeyParts = {};
  for (const [path, { digest, executable }] of client.files)
    parts[`test/${path}`] = executable ? `${digest}+x` : digest;
  for (const path of client.folders) parts[`test/${path}/`] = '';
  for (const { name, manifest } of crates) parts[`crate/${name}`] = (parts[`crate/${name}`] ?? '') + manifest.digest;
  for (const { label, file } of tree?.files.values() ?? []) parts[label] = (parts[label] ?? '') + file.digest;
  for (const { label } of tree?.bystanders.values() ?? []) parts[`present/${label}`] = '';
  return parts;
}

/** Makes the keys of one run. */
export class Keys {
  private readonly code = codeDigest();
  private readonly toolchains = new Map<DeclaredEnvironment, Map<string, Toolchain>>();
  private readonly digests = new Map<string, string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly options: RunOptions,
  ) {}

  ofTest({ test, root }: Entry, groups: readonly KeyParts[]): { key: string; parts: KeyParts } {
    const parts: KeyParts = { 'nx-ada': this.code };
    for (const group of groups) Object.assign(parts, group);
    const lines = Object.keys(parts)
      .sort()
      .map((label) => `${label}\0${parts[label] ?? ''}`);
    return { parts, key: digestOf([test.name, root, ...lines].join('\0')) };
  }

  /** What shared work depends on too. */
  ofToolchain(tools: readonly Tool[], declared: DeclaredEnvironment): Toolchain {
    const byTools = remember(this.toolchains, declared, () => new Map<string, Toolchain>());
    return remember(byTools, tools.map(({ name, digest }) => name + digest).join(), () => {
      const parts = variableParts(declared.keyed, declared);
      for (const { name, digest } of tools) parts[`tool/${name}`] = digest;
      return { parts, key: digestOfJson([this.code, parts]) };
    });
  }

  /** The scenario, the options and the settings. */
  ofChoices({ client, tree, flags }: Inputs, { settings, test, control, tools, coverage }: Choices): KeyParts {
    const { workspace, options } = this;
    const parts: KeyParts = {};
    for (const [name, value] of tree?.projects.projects.flatMap(({ externals }) => [...externals]) ?? []) {
      if (value !== undefined)
        parts[`scenario/${name}`] = digestOf(portableValue(value.replaceAll(client.home, ''), workspace));
    }
    const provers = options.provers ?? workspace.provers;
    if (provers && tools.some(({ name }) => name === 'gnatprove')) parts['option/provers'] = digestOfJson(provers);
    const measured = coverage && tree && libraryFiles(tree).map(({ label }) => label);
    if (coverage) parts['option/coverage'] = digestOfJson([coverage, measured?.sort()]);
    for (const [name, values] of Object.entries(flags)) parts[`option/${name}`] = digestOfJson(values);
    // These come from files that are in the key too, but were read a moment earlier.
    parts.settings = this.sharedDigest([
      settings,
      test.variant,
      control,
      tree?.projects.usesSparklib,
      tree?.unswitched,
      tree?.projects.libraries.plain.length === 0,
      // What the test reads is checked against these.
      [workspace.inputs, workspace.unread],
    ]);
    return parts;
  }

  /** For a value that many tests have in common. */
  private sharedDigest(value: unknown): string {
    const text = JSON.stringify(value);
    return remember(this.digests, text, () => digestOf(text));
  }
}
