import { readFileSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { readAli } from '../ada/ali.js';
import { checkMessagesIn } from '../baseline/check-messages.js';
import { splitLines } from '../baseline/normalise.js';
import { textOf } from '../baseline/compare.js';
import { remember } from '../files/memo.js';
import { filesUnder } from '../files/walk.js';
import { writeFile } from '../files/write.js';
import type { TestRun } from './test-run.js';

/** The name of what gnatprove writes for a source: its report, its record of dependencies, or its messages. */
const PRODUCT = /(?:^|\/)gnatprove\/(?:phase1\/([^/]+)\.ali|([^/]+)\.(spark|ali|stdout|stderr))$/;

/** The digest of everything that was staged, by path. */
function stagedDigests({ setting: { client }, tree }: TestRun): Map<string, string> {
  const library = [...tree.files].map(([path, { file }]) => [path, file] as const);
  return new Map([...client.files, ...library].map(([path, { digest }]) => [path, digest]));
}

/**
 * One run of gnatprove on several units of a split, from which the test of each takes its own part. A test that gets
 * no part proves its unit by itself, so whatever went wrong in the joint run is blamed only where it belongs.
 */
export class JointProof {
  private leader: TestRun | undefined;
  private digests: Map<string, string> | undefined;
  private readonly reports = new Map<string, Buffer[]>();
  private readonly messages = new Map<string, string[]>();
  private readonly dependencies = new Map<string, string[]>();
  private commonLines: string[] = [];

  /** `analyse` returns all that gnatprove printed, and throws unless it succeeded. */
  async lead(run: TestRun, analyse: () => Promise<string>): Promise<void> {
    this.leader = run;
    const printed = splitLines(await analyse());
    for (const root of run.setting.stage.roots) for (const path of filesUnder(root)) this.read(run, root, path);
    const ofUnits = new Set([...this.messages.values()].flat());
    this.commonLines = printed.filter((line) => !ofUnits.has(line));
    const stems = new Set(run.setting.test.variant?.files?.map((file) => parse(file).name));
    const isAllClaimed =
      [...this.reports.keys()].every((stem) => stems.has(stem)) &&
      checkMessagesIn(textOf(this.commonLines)).length === 0;
    if (isAllClaimed) this.digests = stagedDigests(run);
  }

  private read(run: TestRun, root: string, path: string): void {
    const [, ofFirstPhase, name = ofFirstPhase, kind = 'ali'] = PRODUCT.exec(path) ?? [];
    if (name === undefined) return;
    const bytes = readFileSync(join(root, path));
    if (kind === 'spark') remember(this.reports, name, () => []).push(bytes);
    else if (kind === 'ali')
      remember(this.dependencies, name, () => []).push(...readAli(bytes.toString()).dependencies);
    else remember(this.messages, name, () => []).push(...splitLines(run.mask(bytes.toString())));
  }

  /** The part of the joint run's time that is put down to these files, by what had to be proved in them. */
  private secondsOf(files: readonly string[], { setting, spent, gnatwhy3Calls }: TestRun): number {
    const proved = [...gnatwhy3Calls.values()].flatMap(({ source, isReused }) => (isReused ? [] : source));
    const work = [...(setting.test.variant?.files ?? []), ...proved];
    return ((spent.gnatprove ?? 0) * work.filter((source) => files.includes(source)).length) / work.length;
  }

  /** Puts the unit's reports into its test's stage, and returns what gnatprove printed for it. */
  handOver(run: TestRun): string | undefined {
    const { leader } = this;
    if (!leader) return undefined;
    const files = run.setting.test.variant?.files ?? [];
    run.spent.gnatprove = run.earlierSeconds = this.secondsOf(files, leader);
    for (const [name, call] of leader.gnatwhy3Calls) if (files.includes(call.source)) run.gnatwhy3Calls.set(name, call);
    const stems = [...new Set(files.map((file) => parse(file).name))].filter((stem) => this.reports.has(stem));
    if (stems.length === 0 || !this.covers(run, leader)) return undefined;
    run.observed.inherit(leader.observed.reads);
    run.observed.doubt ??= leader.observed.doubt;
    // Each project of an aggregate may have a unit of this name.
    for (const stem of stems)
      for (const [index, report] of (this.reports.get(stem) ?? []).entries())
        writeFile(join(run.workDir, `joint-${index}/gnatprove/${stem}.spark`), report);
    const output = textOf([...this.commonLines, ...files.flatMap((file) => this.messages.get(file) ?? [])]);
    run.addToLog(`gnatprove proved this unit together with others of its library.\n${output}`);
    return output;
  }

  /** Whether the joint run had the very files that the test's key covers, and read no other on the way to its unit. */
  private covers(run: TestRun, leader: TestRun): boolean {
    const { digests } = this;
    const own = stagedDigests(run);
    if (!digests || run.setting.toolchainKey !== leader.setting.toolchainKey) return false;
    if ([...own].some(([path, digest]) => digests.get(path) !== digest)) return false;
    const ownNames = new Set([...own.keys()].map((path) => basename(path)));
    const otherNames = new Set([...digests.keys()].map((path) => basename(path)).filter((name) => !ownNames.has(name)));
    return [...ownNames]
      .flatMap((name) => this.dependencies.get(parse(name).name) ?? [])
      .every((path) => !otherNames.has(basename(path)));
  }
}
