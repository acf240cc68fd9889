import { realpathSync, type Stats } from 'node:fs';
import { basename, delimiter, dirname, resolve } from 'node:path';
import { isSettled } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import { A_FOLDER, ABSENT, type ProcessEvent } from '../process/events.js';
import { keeperFiles } from '../process/keeper-files.js';
import type { Command } from '../process/run-process.js';
import { isSharedLibrary, LOADER_CACHE } from '../process/shared-libraries.js';
import { NOT_THERE, readLabel, splitLabel, type ReadKind, type Reads } from './reads.js';
import { foreignServerIn } from './servers.js';
import { isOfPlainFile, statOf, type World } from './world.js';

const HIDDEN_BY: Record<string, string | undefined> = {
  ptrace: 'this machine does not let nx-ada trace processes (ptrace), or another tracer has them',
  seccomp: 'this machine does not let nx-ada filter system calls (seccomp)',
  architecture: 'it starts a program for another kind of processor',
  privilege: 'it starts a set-user-ID program',
  tracer: 'it traces a process itself, as a debugger or a leak checker does',
  mounts: 'it changes its root or its mounts',
  memory: 'one of its processes forbids tracing',
  many: 'it reads too many files to keep track of',
};

const KINDS: Partial<Record<ProcessEvent['action'], ReadKind>> = {
  looks: 'entry',
  'looks at link': 'link',
  reads: 'file',
  lists: 'folder',
  edits: 'file',
  makes: 'link',
  removes: 'link',
};

/** gnatprove makes it anew for itself. It is there while gnatprove runs, which is when stored proofs are looked up. */
const GNATPROVE_SEMAPHORE = '/dev/shm/sem.why3server';

export interface Observed {
  world: World;
  /** The test's copy and our scratch files, which its key covers. */
  ownFolders: readonly string[];
  /** The PATH that it was given. */
  searchPath: string;
  /** Whether its own text has this folder, so that it would read the same place from another clone. */
  spellsOut: (path: string) => boolean;
}

/** Whether this is still the file that the keeper saw. */
function hasStamp(stats: Stats | undefined, stamp: string): stats is Stats {
  const [inode, seconds = 0, nanoseconds = 0] = stamp.split(':').map(Number);
  return (
    stats !== undefined && stats.ino === inode && Math.abs(stats.ctimeMs - (seconds * 1e3 + nanoseconds / 1e6)) < 1e-3
  );
}

/** What the processes of one test have read outside its copy, and what the work that it reused had read. */
export class Observation {
  /** Why its result may not be reused. Completes "It always runs, because ...". */
  doubt: string | undefined;
  /** A process was ended, as it could not have gone on while it was watched. */
  wasHindered = false;
  private readonly direct = new Map<string, string>();
  private readonly inherited = new Map<string, string>();
  private readonly made = new Set<string>();
  private readonly spelt = new Map<string, boolean>();
  private readonly removed = new Set<string>();
  private readonly altered = new Set<string>();
  private readonly searched: ReadonlySet<string>;
  private hasLinks = false;

  /** After one that `wasHindered`, nothing is watched. */
  constructor(
    private readonly observed: Observed,
    private readonly hindered?: Observation,
  ) {
    this.doubt = hindered?.doubt;
    this.searched = new Set(observed.searchPath.split(delimiter).map((folder) => folder.replace(/\/+$/, '')));
  }

  get watch(): Command['watch'] {
    const ownFolders = [...this.observed.ownFolders, keeperFiles().folder];
    return this.hindered ? undefined : { ownFolders, hasLinks: this.hasLinks };
  }

  /** Those of its own processes. */
  get ownReads(): Reads {
    return this.direct;
  }

  get reads(): Reads {
    return new Map([...this.inherited, ...this.direct]);
  }

  /** For a file that we read on the test's behalf, after its key was made. */
  addFile(path: string): void {
    this.addPresent('file', this.observed.world.portablePath(path));
  }

  addListing(path: string): void {
    this.addPresent('folder', this.observed.world.portablePath(path));
  }

  addSearchForCompilers(): void {
    this.addPresent('compilers', 'PATH');
  }

  addVariable(name: string): void {
    this.addPresent('variable', name);
  }

  inherit(reads: Reads): void {
    for (const [label, state] of reads) this.record(this.inherited, label, state);
  }

  /** `isTool` unless the process ran code of the user's. */
  take(events: readonly ProcessEvent[], isTool: boolean): void {
    for (const event of isTool ? this.withoutSearchForCompilers(events) : events) {
      const { action, subject } = event;
      if (action === 'links') this.hasLinks = true;
      else if (action === 'hides') this.doubt = HIDDEN_BY[subject];
      else if (action in KINDS || action === 'writes' || action === 'alters') this.takePath(event, isTool);
    }
    const server = foreignServerIn(events);
    if (server !== undefined) this.doubt ??= `it connects to ${server}, a server that it did not start`;
    this.observed.world.digests.save();
  }

  /** gprconfig looks at every program on PATH. To install one that is no compiler must not undo every proof. */
  private withoutSearchForCompilers(events: readonly ProcessEvent[]): readonly ProcessEvent[] {
    const listings = events.filter(({ action }) => action === 'lists');
    if (listings.length === 0) return events;
    const present = [...this.searched].filter((folder) => statOf('entry', folder));
    const folders = new Set([...this.searched, ...present.map((folder) => realpathSync.native(folder))]);
    if (!listings.some(({ subject }) => folders.has(subject))) return events;
    this.addSearchForCompilers();
    const isSearch = ({ action, subject }: ProcessEvent): boolean =>
      (action === 'lists' || action.startsWith('looks')) &&
      [resolve(subject), dirname(resolve(subject))].some((path) => folders.has(path));
    return events.filter((event) => !isSearch(event));
  }

  private takePath(event: ProcessEvent, isTool: boolean): void {
    const { action, stamp, subject: path } = event;
    if (stamp === ABSENT && this.removed.has(path)) this.made.add(path);
    if (this.isMade(path) || path.startsWith(GNATPROVE_SEMAPHORE)) return;
    if (path.includes('\ufffd')) this.doubt ??= `it uses ${path}, whose name is not UTF-8`;
    const kind = KINDS[action];
    if (kind && this.altered.has(path)) this.doubt ??= `it changes ${path}, which it also reads`;
    const state = kind && this.addPath(kind, path, stamp);
    if (action === 'reads' || action === 'lists') return;
    if (action !== 'looks' && action !== 'looks at link') this.takeChange(event);
    // Python and make look at a file's time stamp, and then read what was made from it in its place.
    else if (isOfPlainFile(state) && (!isTool || isWithin(this.observed.world.root, path)))
      this.addPath('file', path, stamp);
  }

  /** The keeper reports a call before it is made, and the call may then fail. */
  private takeChange({ action, stamp, subject: path }: ProcessEvent): void {
    const folder = dirname(path);
    if (!this.isMade(folder)) this.addPath('entry', folder, statOf('entry', folder) ? A_FOLDER : ABSENT);
    const now = statOf(action === 'writes' ? 'entry' : 'link', path);
    if (action === 'alters') this.altered.add(path);
    else if (action === 'removes') this.removed.add(path);
    else if (stamp === ABSENT) {
      if (!now) this.addPath('link', path, ABSENT);
      this.made.add(path);
    } else if (action === 'writes' && stamp !== A_FOLDER && !hasStamp(now, stamp)) this.made.add(path);
  }

  private isMade(path: string): boolean {
    return this.made.size > 0 && (this.made.has(path) || (path !== '/' && this.isMade(dirname(path))));
  }

  /** Returns the state, if it is one that counts. */
  private addPath(kind: ReadKind, path: string, stamp: string): string | undefined {
    const { world, ownFolders, spellsOut } = this.observed;
    if (path === LOADER_CACHE) return undefined;
    if (isSharedLibrary(path)) this.addPresent('library', basename(path));
    // Each clone and each user has another PATH. What counts is what a search of it finds.
    if (this.searched.has(dirname(path).replace(/\/+$/, ''))) {
      this.addPresent(kind === 'file' ? 'program' : 'name', basename(path));
      if (stamp === ABSENT) return undefined;
    }
    // The way to the test's copy, and to the workspace, is there in every run.
    if (stamp === A_FOLDER && [world.root, ...ownFolders].some((folder) => isWithin(path, folder))) return undefined;
    const state = this.stateAsStamped(kind, path, stamp);
    const anchor = world.anchorOf(path);
    const isPinned = anchor !== undefined && remember(this.spelt, anchor, () => spellsOut(anchor));
    const subject = isPinned ? path : world.portablePath(path);
    if (state === undefined) this.doubt ??= `${path} changed while the test read it`;
    // No file is ever found in this state, so whoever watches the reads runs the test again.
    this.record(this.direct, readLabel(kind, subject), state ?? 'changing');
    return state;
  }

  private stateAsStamped(kind: ReadKind, path: string, stamp: string): string | undefined {
    if (stamp === ABSENT) return NOT_THERE;
    if (stamp === A_FOLDER) return 'folder';
    const { world } = this.observed;
    const id = `${kind} ${stamp} ${path}`;
    const known = world.stamped.get(id);
    if (known !== undefined) return known;
    const stats = statOf(kind, path);
    if (!hasStamp(stats, stamp)) return undefined;
    if (kind === 'file' && !stats.isFile() && !stats.isDirectory()) {
      this.doubt ??= `it reads ${path}, which is a pipe or a device`;
      return 'special';
    }
    const state = world.stateOfPath(kind, path, stats);
    if (!hasStamp(statOf(kind, path), stamp)) return undefined;
    if (isSettled(stats)) world.stamped.set(id, state);
    return state;
  }

  private addPresent(kind: ReadKind, subject: string): void {
    const label = readLabel(kind, subject);
    this.record(this.direct, label, this.observed.world.stateOf(label, this.observed.searchPath));
  }

  private record(into: Map<string, string>, label: string, state: string): void {
    const earlier = this.direct.get(label) ?? this.inherited.get(label) ?? state;
    if (earlier !== state) this.doubt ??= `${splitLabel(label)[1]} changed while the test read it`;
    into.set(label, state);
  }
}
