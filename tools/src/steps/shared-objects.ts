import { existsSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { readAli } from '../ada/ali.js';
import {
  attribute,
  attributesLike,
  isExternallyBuilt,
  objectFolder,
  projectClosure,
  type Project,
} from '../ada/project.js';
import { digestOfJson } from '../files/digest.js';
import { remember } from '../files/memo.js';
import { namesIn, readIfPresent } from '../files/read.js';
import { writeFile } from '../files/write.js';
import { referencedFiles } from '../projects/references.js';
import type { SourceTree } from '../projects/source-tree.js';
import type { Stage } from '../staging/stage.js';
import type { StoredWork, SharedWork } from './shared-work.js';

interface CompiledUnit {
  /** The digest of each staged file that the compiler read, by base name. */
  dependencies: [name: string, digest: string][];
  ali: string;
  object: Uint8Array;
  /** gprbuild's record of the switches, without which `-s` compiles again. It holds the time of the object. */
  switches?: { text: string; time: Date };
  /** The compiler printed nothing. */
  quiet: boolean;
}

interface Candidate {
  key: string;
  source: string;
  /** Its object's path without the extension. */
  stem: string;
  /** It is a unit of the test itself. */
  isOwn?: boolean;
}

/** The attributes of the main project that reach into the compilation of every other. */
const GLOBAL_ATTRIBUTES =
  /^(builder\.(?!executable)|runtime|target$|toolchain|config_prj_file|external\(|compiler\.driver)/;

/** Whether the main that is built decides the switches of every unit. */
export function hasSwitchesByMain(root: Project): boolean {
  return attributesLike(root, /^builder\.switches\((?!ada\))/).length > 0;
}

/** Digests of everything but sources that decides how the units of `owner` are compiled under `root`. */
export function compileConfiguration({ projects: tree, embedded }: SourceTree, root: Project, owner: Project): unknown {
  const digests = (paths: string[]): unknown[] => paths.map((path) => [basename(path), tree.read(path)?.digest]);
  const portable = (value: unknown): string => JSON.stringify(value).replaceAll(tree.client.home, '');
  const globals = attributesLike(root, GLOBAL_ATTRIBUTES);
  return [
    projectClosure([owner]).map((project) => [
      project.file.digest,
      portable([...project.externals]),
      digests(referencedFiles(tree, project)),
    ]),
    portable(globals),
    embedded,
    hasSwitchesByMain(root) ? attribute(root, 'main') : [],
    digests(referencedFiles(tree, root, GLOBAL_ATTRIBUTES)),
    tree.client.configurations().map(({ digest }) => digest),
  ];
}

/** Whether the compiler wrote more than an object for a unit, as it does with `-fstack-usage` or `-gnatD`. */
function hasByProducts(stem: string): boolean {
  const { dir, base } = parse(stem);
  return namesIn(dir).some((name) => name.startsWith(`${base}.`) && !/\.(o|ali|cswi|bexch|stdout|stderr)$/.test(name));
}

type Sought = Candidate & StoredWork<CompiledUnit>;

/** Lends one build the objects that an earlier build compiled from the same files in the same way. */
export class SharedObjects {
  private readonly digests = new Map<string, string>();
  private readonly missing: Sought[] = [];

  /** `context` covers the compiler, its environment and any switches from the command line. */
  constructor(
    private readonly shared: SharedWork,
    private readonly tree: SourceTree,
    private readonly stage: Stage,
    private readonly root: Project,
    private readonly context: unknown,
  ) {
    const files = [...tree.projects.client.files, ...[...tree.files].map(([path, { file }]) => [path, file] as const)];
    for (const [path, { digest }] of files)
      this.digests.set(basename(path), (this.digests.get(basename(path)) ?? '') + digest);
  }

  /** With `onlyQuiet`, units that drew warnings are compiled again, so that the build prints what it always would. */
  async lend(onlyQuiet: boolean, withOwn = false): Promise<void> {
    const wanted = [...this.candidates(), ...(withOwn ? this.ownCandidates() : [])].filter(
      ({ stem }) => !existsSync(`${stem}.ali`),
    );
    const first = await this.lookUp(wanted);
    // An entry is never replaced, so the same source with other dependencies lies under a key that has those too.
    const others = first.flatMap((each) =>
      each.value && !this.fits(each.value) ? this.variantOf(each, each.value) : [],
    );
    const settled = first.filter(({ value }) => !value || this.fits(value));
    for (const sought of [...settled, ...(await this.lookUp(others))]) {
      const { value: unit, stem } = sought;
      if (unit && this.fits(unit) && (unit.quiet || !onlyQuiet)) {
        sought.accept();
        this.restore(stem, unit);
      } else this.missing.push(sought);
    }
  }

  private restore(stem: string, { ali, object, switches }: CompiledUnit): void {
    const [stageRoot] = this.stage.roots;
    writeFile(`${stem}.ali`, ali.replaceAll('\0', stageRoot));
    writeFile(`${stem}.o`, object);
    if (!switches) return;
    writeFile(`${stem}.cswi`, switches.text.replaceAll('\0', stageRoot));
    for (const suffix of ['ali', 'o']) utimesSync(`${stem}.${suffix}`, switches.time, switches.time);
  }

  private lookUp(candidates: readonly Candidate[]): Promise<Sought[]> {
    return Promise.all(
      candidates.map(async (each) => ({ ...each, ...(await this.shared.find<CompiledUnit>('objects', each.key)) })),
    );
  }

  private fits({ dependencies }: CompiledUnit): boolean {
    return dependencies.every(([name, digest]) => this.digests.get(name) === digest);
  }

  private variantOf(candidate: Candidate, { dependencies }: CompiledUnit): Candidate {
    return { ...candidate, key: digestOfJson([candidate.key, dependencies.map(([name]) => this.digests.get(name))]) };
  }

  /** Call it only after a build that succeeded. */
  collect(): void {
    for (const { keep, source, stem, isOwn } of this.missing) {
      const ali = readIfPresent(`${stem}.ali`)?.toString();
      const { source: compiled, dependencies } = readAli(ali ?? '');
      if (ali === undefined || compiled !== source || !existsSync(`${stem}.o`)) continue;
      const messages = ['stdout', 'stderr'].map((stream) => readIfPresent(join(stem, '..', `${source}.${stream}`)));
      const switches = readIfPresent(`${stem}.cswi`)?.toString().replaceAll(this.stage.roots[0], '\0');
      const unit: CompiledUnit = {
        dependencies: dependencies.flatMap((path) => {
          const digest = this.digests.get(basename(path));
          return digest === undefined ? [] : [[basename(path), digest]];
        }),
        // Files of configuration pragmas are recorded by their whole path.
        ali: ali.replaceAll(this.stage.roots[0], '\0'),
        object: readFileSync(`${stem}.o`),
        switches: switches ? { text: switches, time: new Date(Math.floor(statSync(`${stem}.o`).mtimeMs)) } : undefined,
        quiet: messages.every((text) => text?.length === 0),
      };
      // A test may well look at what else the compiler wrote for its own units.
      if (!isOwn || (unit.quiet && !hasByProducts(stem))) keep(unit);
    }
  }

  /** These serve only the same test's next run, in the same place and with the same names of sources. */
  private ownCandidates(): Candidate[] {
    const { tree, stage, root, digests } = this;
    const { client } = tree.projects;
    if (!client.holds(root.path) || isExternallyBuilt(root)) return [];
    const paths = [...client.files.keys()].filter((path) => /\.ad[sb]$/.test(path));
    const configuration = digestOfJson([this.context, compileConfiguration(tree, root, root), stage.workDir, paths]);
    return paths.flatMap((path) => {
      const { base: source, name, ext } = parse(path);
      if (ext === '.ads' && digests.has(`${name}.adb`)) return [];
      const key = digestOfJson([configuration, source, digests.get(source)]);
      return [{ key, source, stem: join(stage.locate(objectFolder(root)), name), isOwn: true }];
    });
  }

  private candidates(): Candidate[] {
    const { tree, stage, root } = this;
    const configurations = new Map<Project, string>();
    const members = projectClosure([root]);
    return [...tree.files].flatMap(([path, { isSource, project }]) => {
      const owner = tree.projects.ownerOf(project);
      const { base: source, name, ext } = parse(path);
      const hasBody = ext === '.ads' && this.digests.has(`${name}.adb`);
      if (!isSource || hasBody || isExternallyBuilt(owner) || !members.includes(owner)) return [];
      const configuration = remember(configurations, owner, () =>
        digestOfJson([this.context, compileConfiguration(tree, root, owner)]),
      );
      const key = digestOfJson([configuration, source, this.digests.get(source)]);
      return [{ key, source, stem: join(stage.locate(objectFolder(owner)), name) }];
    });
  }
}
