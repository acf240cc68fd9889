import { join } from 'node:path';
import type { Store } from '../cache/store.js';
import { BACK_END_TOOLS, chooseMethod } from '../coverage/method.js';
import type { Method } from '../coverage/model.js';
import { messageOf, TestError } from '../errors.js';
import { digestOfJson } from '../files/digest.js';
import { FileDigests } from '../files/file-digests.js';
import { remember } from '../files/memo.js';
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
import { DeclaredEnvironment, launcherEnvironment } from '../toolchain/environment.js';
import { chosenCompilers, gnat } from '../toolchain/gnat.js';
import { TOOL_DISCRIMINANTS } from '../toolchain/known-tools.js';
import { Toolbox, type Tool } from '../toolchain/toolbox.js';
import type { Entry, Runnable } from './catalogue.js';
import { gatherInputs, type Inputs } from './inputs.js';
import { fileParts, Keys, variableParts, type KeyParts } from './keys.js';
import { Surroundings } from './surroundings.js';
import { variablesOf } from './test-variables.js';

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
  private readonly keys: Keys;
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
    this.keys = new Keys(workspace, options);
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
      return { entry, ...this.keys.ofTest(entry, [{ decision: digestOfJson([entry.test.driver, decided]) }]), decided };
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
    const inputs = gatherInputs(entry.test, runnable, site.libraries, this.options.flags);
    const { needs, tree } = inputs;
    this.surroundings.requireConfiguration(entry, tree?.projects.missing ?? []);
    const tools: Tool[] = [];
    for (const spec of needs.tools) tools.push(await site.tools.require(spec));
    const coverage = tree && runnable.driver.target === 'test' ? this.coverage : undefined;
    if (coverage) tools.push(await site.tools.require(BACK_END_TOOLS[coverage.backEnd]));
    for (const spec of [...(needs.optionalTools ?? []), ...chosenCompilers(tree?.projects.projects ?? [])]) {
      const tool = await site.tools.find(spec);
      if (tool) tools.push(tool);
    }

    const { env, named } = variablesOf(inputs, tools, site.declared);
    const { key: toolchainKey, parts: ofTools } = this.keys.ofToolchain(tools, site.declared);
    const { driver, settings } = runnable;
    const { client, flags } = inputs;
    const { key, parts } = this.keys.ofTest(entry, [
      ofTools,
      variableParts(named, site.declared),
      this.keys.ofChoices(inputs, { settings, test: entry.test, control, tools, coverage }),
      fileParts(inputs, this.surroundings.cratesOf(entry)),
    ]);
    // Written out, since spreading objects for each of thousands of tests is slow.
    return {
      entry,
      key,
      parts,
      client,
      needs,
      tree,
      flags,
      driver,
      settings,
      site,
      control,
      tools,
      env,
      toolchainKey,
      coverage,
    };
  }
}
