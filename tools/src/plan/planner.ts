import { join } from 'node:path';
import type { Store } from '../cache/store.js';
import { libraryFiles } from '../coverage/library-files.js';
import { BACK_END_TOOLS, chooseMethod } from '../coverage/method.js';
import type { Method } from '../coverage/model.js';
import { messageOf, TestError } from '../errors.js';
import { digestOf, digestOfJson } from '../files/digest.js';
import { FileDigests } from '../files/file-digests.js';
import { remember } from '../files/memo.js';
import { codeDigest } from '../files/own-code.js';
import { decodeText, readIfPresent } from '../files/read.js';
import { Libraries } from '../library/libraries.js';
import { KeptWork } from '../observe/kept-work.js';
import { World } from '../observe/world.js';
import type { Environment } from '../process/run-process.js';
import type { Status } from '../report/result.js';
import { hostDiscriminants } from '../suite/discriminants.js';
import type { RunOptions } from '../suite/run-options.js';
import { readTestOpt, RUN_NORMALLY, type Control } from '../suite/test-opt.js';
import type { Workspace } from '../suite/workspace.js';
import { DeclaredEnvironment, launcherEnvironment, portableValue } from '../toolchain/environment.js';
import { chosenCompilers, gnat } from '../toolchain/gnat.js';
import { TOOL_DISCRIMINANTS } from '../toolchain/known-tools.js';
import { Toolbox, type Tool } from '../toolchain/toolbox.js';
import type { Entry, Runnable } from './catalogue.js';
import { gatherInputs, type Inputs } from './inputs.js';
import { Surroundings } from './surroundings.js';
import { variablesOf } from './test-variables.js';

/** What a key is made of: a label for each thing that it covers, with that thing's digest. */
export type KeyParts = Record<string, string>;

interface Keyed {
  entry: Entry;
  key: string;
  parts: KeyParts;
}

/** A test whose result is known without running it. */
export interface DecidedPlan extends Keyed {
  decided: { status: Status; message: string; missingTools: string[] };
}

/** The tools and libraries of one environment. */
export interface BuildSite {
  tools: Toolbox;
  libraries: Libraries;
  declared: DeclaredEnvironment;
}

export interface RunnablePlan extends Keyed, Inputs, Runnable {
  site: BuildSite;
  control: Control;
  tools: Tool[];
  /** The variables that its processes get. */
  env: Environment;
  /** The part of the key that shared work depends on too. */
  toolchainKey: string;
  /** Set when its programs are built instrumented. */
  coverage?: Method;
}

export type Plan = DecidedPlan | RunnablePlan;

export const searchPathOf = (plan: Plan): string => ('decided' in plan ? '' : (plan.env.PATH ?? ''));

/** Works out, for any test of a workspace, whether it runs, what it reads and the key of its result. */
export class Planner {
  private readonly code = codeDigest();
  private readonly digests = new Map<string, string>();
  private readonly kept = new Map<Store, KeptWork>();
  private readonly discriminants: Set<string>;
  /** How the run measures coverage, if it does. */
  readonly coverage: Method | undefined;

  private constructor(
    readonly workspace: Workspace,
    readonly options: RunOptions,
    readonly tools: Toolbox,
    readonly libraries: Libraries,
    readonly surroundings: Surroundings<BuildSite>,
    readonly world: World,
  ) {
    this.discriminants = new Set([...hostDiscriminants(), ...options.discriminants].map((name) => name.toLowerCase()));
    this.coverage = options.coverage && chooseMethod(options.coverage, tools);
  }

  /** `relearn` distrusts what earlier runs found out about the tools. */
  static async open(workspace: Workspace, options: RunOptions, base: Environment, relearn = false): Promise<Planner> {
    const launched = await launcherEnvironment(workspace, base);
    const world = new World(
      workspace.root,
      launched,
      new FileDigests(join(workspace.stateFolder, 'digests.json'), relearn),
    );
    const surroundings = new Surroundings(workspace, launched, relearn, async (place): Promise<BuildSite> => {
      const own = Object.fromEntries(Object.entries(base).filter(([name]) => !place.setByAlire.includes(name)));
      const declared = new DeclaredEnvironment(workspace, own, place.env);
      const tools = new Toolbox(declared.base, { stateFile: place.toolsFile, relearn, world, declared });
      const facts = (await tools.find(gnat))?.facts;
      const libraries = new Libraries(workspace, declared.whole, {
        source: options.sparklibSource,
        gnatprovePath: tools.which('gnatprove'),
        systemFolders: facts?.projectFolders,
        target: facts?.target,
        view: place.view,
        unmet: place.unmet,
      });
      return { tools, libraries, declared };
    });
    const { tools, libraries } = await surroundings.ofWorkspace();
    return new Planner(workspace, options, tools, libraries, surroundings, world);
  }

  /** The work in a store that is still good for this run. */
  keptIn(store: Store): KeptWork {
    return remember(this.kept, store, () => new KeptWork(store, this.world));
  }

  /** Why a run must fail whatever its tests give: for each tool that workspace.json requires, and that is absent. */
  missingTools(): string[] {
    const absent = this.workspace.require.filter((name) =>
      this.surroundings.known.every(({ tools }) => !tools.which(name)),
    );
    return absent.map((tool) => `${tool} is not on PATH, and workspace.json requires it.`);
  }

  async plan(entry: Entry): Promise<Plan> {
    const decide = (status: Status, message: string, missingTools: string[] = []): DecidedPlan => {
      const decided = { status, message, missingTools };
      return { ...this.keyed(entry, { decision: digestOfJson([entry.test.driver, decided]) }), decided };
    };
    const { test, runnable } = entry;
    if (!runnable) return decide('ERROR', test.problem ?? '');
    if (runnable.settings.large && !this.options.discriminants.includes('large')) return decide('SKIP', 'large test');
    try {
      const site = await this.surroundings.of(entry);
      const control = this.readControl(entry, site);
      const { message } = control;
      if (control.skip && control.xfail) return decide('XFAIL', message && `${message} (${message})`);
      if (control.skip)
        return decide(
          'SKIP',
          message,
          control.lacking.filter((tag) => this.isTool(tag)),
        );
      return await this.planRun(entry, runnable, control, site);
    } catch (error) {
      return decide('ERROR', messageOf(error));
    }
  }

  private isTool(tag: string): boolean {
    return TOOL_DISCRIMINANTS.includes(tag) || this.workspace.require.includes(tag);
  }

  private readControl({ test }: Entry, { tools, libraries }: BuildSite): Control {
    const bytes = test.listing?.files.includes('test.opt') && readIfPresent(join(test.folder, 'test.opt'));
    if (!bytes) return RUN_NORMALLY;
    const label = join(test.yaml.label, '../test.opt');
    const holds = (tag: string): boolean =>
      this.discriminants.has(tag) ||
      (this.isTool(tag) && tools.which(tag) !== undefined) ||
      (tag.endsWith('.gpr') && libraries.searchFolders([]).some((folder) => libraries.view.file(join(folder, tag))));
    const control = readTestOpt(decodeText(bytes, label), label, holds);
    const required = control.lacking.find((tag) => this.workspace.require.includes(tag));
    if (required)
      throw new TestError(
        `${required} is not on PATH, and "require" in workspace.json does not let its tests be skipped.`,
      );
    return control;
  }

  private async planRun(entry: Entry, runnable: Runnable, control: Control, site: BuildSite): Promise<RunnablePlan> {
    const { workspace, options } = this;
    const inputs = gatherInputs(entry.test, runnable, site.libraries, options.flags);
    const { client, needs, tree, flags } = inputs;
    this.surroundings.requireConfiguration(entry, tree?.projects.missing ?? []);
    const tools: Tool[] = [];
    for (const spec of needs.tools) tools.push(await site.tools.require(spec));
    const coverage = tree && runnable.driver.target === 'test' ? this.coverage : undefined;
    if (coverage) tools.push(await site.tools.require(BACK_END_TOOLS[coverage.backEnd]));
    for (const spec of [...(needs.optionalTools ?? []), ...chosenCompilers(tree?.projects.projects ?? [])]) {
      const tool = await site.tools.find(spec);
      if (tool) tools.push(tool);
    }

    const parts: KeyParts = {};
    const addVariables = (variables: Environment): void => {
      for (const [name, value] of Object.entries(variables))
        if (value !== undefined) parts[`environment/${name}`] = site.declared.digestOf(name, value);
    };
    const { env, named } = variablesOf(inputs, tools, site.declared);
    for (const { name, digest } of tools) parts[`tool/${name}`] = digest;
    addVariables(site.declared.keyed);
    const toolchainKey = this.sharedDigest([this.code, parts]);
    addVariables(named);
    for (const [name, value] of tree?.projects.projects.flatMap(({ externals }) => [...externals]) ?? []) {
      if (value !== undefined)
        parts[`scenario/${name}`] = digestOf(portableValue(value.replaceAll(client.home, ''), workspace));
    }
    const provers = options.provers ?? workspace.provers;
    if (provers && tools.some(({ name }) => name === 'gnatprove')) parts['option/provers'] = digestOfJson(provers);
    if (coverage)
      parts['option/coverage'] = digestOfJson([
        coverage,
        tree &&
          libraryFiles(tree)
            .map(({ label }) => label)
            .sort(),
      ]);
    for (const [name, values] of Object.entries(flags)) parts[`option/${name}`] = digestOfJson(values);
    // These come from files that are hashed below, but were read a moment earlier.
    parts.settings = this.sharedDigest([
      runnable.settings,
      entry.test.variant,
      control,
      tree?.projects.usesSparklib,
      tree?.unswitched,
      this.libraries.plain.length === 0,
      // What the test reads is checked against these.
      [workspace.inputs, workspace.unread],
    ]);
    for (const [path, { digest, executable }] of client.files)
      parts[`test/${path}`] = executable ? `${digest}+x` : digest;
    for (const { name, manifest } of this.surroundings.cratesOf(entry))
      parts[`crate/${name}`] = (parts[`crate/${name}`] ?? '') + manifest.digest;
    for (const path of client.folders) parts[`test/${path}/`] = '';
    for (const { label, file } of tree?.files.values() ?? []) parts[label] = (parts[label] ?? '') + file.digest;
    for (const { label } of tree?.bystanders.values() ?? []) parts[`present/${label}`] = '';
    return { ...this.keyed(entry, parts), ...inputs, ...runnable, site, control, tools, env, toolchainKey, coverage };
  }

  /** For a value that many tests have in common. */
  private sharedDigest(value: unknown): string {
    const text = JSON.stringify(value);
    return remember(this.digests, text, () => digestOf(text));
  }

  private keyed(entry: Entry, ownParts: KeyParts): Keyed {
    const parts = { 'nx-ada': this.code, ...ownParts };
    const sorted = Object.entries(parts).sort(([a], [b]) => (a < b ? -1 : 1));
    return { entry, parts, key: digestOfJson([entry.test.name, entry.root, sorted]) };
  }
}
