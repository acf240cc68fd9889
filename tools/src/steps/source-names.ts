import { basename, parse, relative } from 'node:path';
import { isRuntimeSource } from '../ada/ali.js';
import { lastPartOf, programUnitsOf } from '../ada/declarations.js';
import type { InputFile } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import type { TestRun } from './test-run.js';

/** Tools name a source by its base name alone. This leads from that name back to the file. */
export class SourceNames {
  private readonly files = new Map<string, InputFile>();
  /** The sources of the projects that the test's project only imports. */
  readonly imported = new Set<string>();
  private readonly root: string;
  private byStem?: Map<string, string[]>;
  private ownUnitNames?: Set<string>;

  constructor({ setting: { client, tree, libraries } }: TestRun) {
    this.root = libraries.workspace.root;
    const own: [string, InputFile][] = [];
    for (const [path, { file, project, isSource }] of tree?.files ?? []) {
      if (!isSource || tree?.projects.requested.has(tree.projects.ownerOf(project))) own.push([path, file]);
      else {
        this.imported.add(basename(path));
        this.files.set(basename(path), file);
      }
    }
    // The closure lists an extending project's file before the one that it hides.
    for (const [path, file] of [...own.reverse(), ...client.files]) this.files.set(basename(path), file);
    for (const [path, file] of client.files) this.files.set(path, file);
  }

  file(name: string): InputFile | undefined {
    return this.files.get(name) ?? this.files.get(basename(name));
  }

  /** Relative to the workspace where the file is in it, else the name as given. */
  pathOf(name: string): string {
    const path = this.file(name)?.origin?.path;
    return path !== undefined && isWithin(this.root, path) ? relative(this.root, path) : name;
  }

  /** The names that differ from this one only by an ending. */
  withStem(stem: string): string[] {
    this.byStem ??= [...this.files.keys()].reduce((index, name) => {
      if (!name.includes('/') && !/\.(gpr|out|yaml|opt)$/.test(name))
        remember(index, parse(name).name, () => []).push(name);
      return index;
    }, new Map<string, string[]>());
    return this.byStem.get(stem) ?? [];
  }

  /** Whether a source of the project itself declares a unit with this lower-case name. */
  declaresOwn(unit: string): boolean {
    this.ownUnitNames ??= new Set(
      [...this.files]
        .filter(([name]) => this.isOwn(name) && /\.ad[sba]$/.test(name))
        .flatMap(([, file]) => programUnitsOf(file).map(({ name }) => lastPartOf(name))),
    );
    return this.ownUnitNames.has(unit);
  }

  isOwn(name: string): boolean {
    return !this.imported.has(name) && (this.files.has(name) || !isRuntimeSource(name));
  }
}
