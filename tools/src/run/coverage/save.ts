import { relative } from 'node:path';
import { sourceText } from '../../ada/tokens.js';
import type { Store } from '../../cache/store.js';
import { libraryFiles, type MeasuredFile } from '../../coverage/library-files.js';
import { nameOfMethod, type Coverage, type TestPart } from '../../coverage/model.js';
import { PartsWriter, type PartsIndex } from '../../coverage/parts-folder.js';
import { UsageError } from '../../errors.js';
import type { Entry } from '../../plan/catalogue.js';
import type { Planner } from '../../plan/planner.js';
import type { TestResult } from '../../report/result.js';
import { isSameResult, readLastRecord, storedRecordOf } from '../record.js';
import { censusOf } from './census.js';
import { partOf } from './measured.js';

/** A workspace, in a run that measures coverage. */
export interface Measuring {
  planner: Planner;
  store: Store;
  entries: readonly Entry[];
}

/** The parts of tests that have just run, from the outputs of their Nx tasks. */
export function* partsOfRun(
  { planner, store, entries }: Measuring,
  results: readonly TestResult[],
): Generator<TestPart> {
  const projects = new Map(entries.map(({ test, project }) => [test.name, project]));
  for (const result of results) {
    const last = readLastRecord(planner.workspace.root, projects.get(result.name) ?? '');
    // Another run in this workspace may have replaced it since.
    const record = last && isSameResult(last.result, result) ? last : storedRecordOf(planner.keptIn(store), result);
    if (!record && !result.failsRun) throw new UsageError(`The coverage of ${result.name} is missing. Run it again.`);
    yield partOf({ result, attachments: record?.attachments ?? {} });
  }
}

/** The libraries' sources as they are now. */
class CurrentSources {
  readonly sources: PartsIndex['sources'] = {};
  private readonly projects = new Set<string>();

  constructor(private readonly measuring: Measuring) {}

  add(files: readonly MeasuredFile[]): void {
    for (const { label, project, file, digest, path } of files) {
      this.projects.add(project.name);
      const place = relative(this.measuring.planner.workspace.root, file.origin?.path ?? path);
      const source = (this.sources[label] ??= { path: place, digest, text: sourceText(file.bytes) });
      if (source.path !== place) {
        throw new UsageError(
          `The coverage of ${source.path} cannot be told from that of ${place}: both are in a project named ${project.name}. ` +
            'Rename one project, or name both under "libraries" in workspace.json.',
        );
      }
    }
  }

  /** Under its own scenario, a test may use sources of a library that its census lacks. */
  async check(name: string, { files }: Coverage): Promise<void> {
    const { planner, entries } = this.measuring;
    const ours = Object.entries(files).filter(([, { project }]) => this.projects.has(project));
    const entry = ours.some(([label]) => !this.sources[label]) && entries.find(({ test }) => test.name === name);
    const plan = entry ? await planner.plan(entry) : undefined;
    if (plan && !('decided' in plan) && plan.tree)
      this.add(libraryFiles(plan.tree).filter(({ project }) => this.projects.has(project.name)));
    const [stale] = ours.find(([label, { digest }]) => this.sources[label]?.digest !== digest) ?? [];
    if (stale !== undefined) {
      throw new UsageError(
        `The coverage of ${name} is stale: ${this.sources[stale]?.path ?? stale} has changed since it ran. Run it again.`,
      );
    }
  }
}

/** Writes the parts to a folder, with the libraries' sources and all that they have to cover. */
export async function saveParts(folder: string, measuring: Measuring, parts: Iterable<TestPart>): Promise<void> {
  const { planner, store } = measuring;
  const method = planner.coverage;
  if (!method) throw new Error('The run does not measure coverage.');
  const writer = new PartsWriter(folder);
  const current = new CurrentSources(measuring);
  const problems: string[] = [];
  for (const library of Object.keys(planner.workspace.libraries)) {
    const { files, coverage, problem } = await censusOf(library, method, planner, store);
    current.add(files);
    if (coverage) writer.addLibrary(coverage);
    if (problem) problems.push(problem);
  }
  for (const part of parts) {
    const { name, coverage } = part;
    if (coverage && nameOfMethod(coverage) !== nameOfMethod(method))
      throw new UsageError(
        `${name} was measured by ${nameOfMethod(coverage)}, not ${nameOfMethod(method)}. Run it again.`,
      );
    if (coverage) await current.check(name, coverage);
    writer.addTest(part);
  }
  writer.close({ ...method, sources: current.sources, problems });
  await store.close();
}
