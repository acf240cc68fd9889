import { basename, parse, relative } from 'node:path';
import { isRuntimeSource } from '../ada/ali.js';
import { lastPartOf } from '../ada/declarations.js';
import { libraryItemOf, type ProgramUnit } from '../ada/program-units.js';
import type { InputFile } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import type { TestRun } from './test-run.js';

const NO_SOURCE = /\/|\.(gpr|out|yaml|opt|xml|md|txt|c|h)$/;

/** Tools name a source by its base name alone. This leads from that name back to the file. */
export class SourceNames {
  private readonly files = new Map<string, InputFile>();
  /** The sources of the projects that the test's project only imports. */
  readonly imported = new Set<string>();
  private readonly root: string;
  private byStem?: Map<string, string[]>;
  private ownGenerics?: Set<string>;
  private byUnit?: Map<string, string[]>;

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

  /** The project's own sources whose names differ from this one only by an ending. */
  withStem(stem: string): string[] {
    this.byStem ??= this.ownSources().reduce((index, name) => {
      remember(index, parse(name).name, () => []).push(name);
      return index;
    }, new Map<string, string[]>());
    return this.byStem.get(stem) ?? [];
  }

  /** The outermost unit of one of the project's own sources. */
  unitIn(name: string): ProgramUnit | undefined {
    const file = this.isOwn(name) ? this.files.get(name) : undefined;
    return file && libraryItemOf(file);
  }

  /** The project's own sources of the unit with this full name: a spec and its body, or a subunit. */
  ofUnit(fullName: string): string[] {
    this.byUnit ??= this.ownSources().reduce((index, source) => {
      const { parent, name } = this.unitIn(source) ?? {};
      if (name) remember(index, (parent ? `${parent}.${name}` : name).toLowerCase(), () => []).push(source);
      return index;
    }, new Map<string, string[]>());
    return this.byUnit.get(fullName.toLowerCase()) ?? [];
  }

  /** Whether a source of the project itself declares a generic with this lower-case name. */
  declaresGeneric(name: string): boolean {
    const genericsIn = (unit: ProgramUnit | undefined): string[] =>
      unit ? [...(unit.isGeneric ? [lastPartOf(unit.name)] : []), ...unit.inner.flatMap(genericsIn)] : [];
    this.ownGenerics ??= new Set(this.ownSources().flatMap((source) => genericsIn(this.unitIn(source))));
    return this.ownGenerics.has(name);
  }

  private ownSources(): string[] {
    return [...this.files.keys()].filter((name) => this.isOwn(name) && !NO_SOURCE.test(name));
  }

  isOwn(name: string): boolean {
    return !this.imported.has(name) && (this.files.has(name) || !isRuntimeSource(name));
  }
}
