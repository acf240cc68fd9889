import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digestOf, digestOfJson } from '../files/digest.js';
import { remember } from '../files/memo.js';
import { isFolder, readIfPresent } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import { hasScript } from '../sessions/clean.js';
import { isSideFile, SESSION_FILE } from '../sessions/recorded.js';
import { answerFrom, provedResults, type ProvedResults } from '../toolchain/gnatwhy3/answer.js';
import { readObligation } from '../toolchain/gnatwhy3/obligation.js';
import type { ProofRequest } from '../toolchain/gnatwhy3/request.js';
import { readTheories, renameableIn, type Theories } from '../toolchain/gnatwhy3/theories.js';
import type { TestRun } from './test-run.js';

const NOT_FOR_PROVERS = /\.(ad[sb]|ada|gpr)$|^test(\..+)?\.(yaml|opt|out)$/;

/** The inputs that are not Ada, such as a prover's script or driver, or a theory. gnatprove does not watch them. */
export function inputsBesideAda({ setting: { client }, tree }: TestRun): [name: string, digest: string][] {
  const library = [...tree.files.values()].flatMap(({ label, file, isSource }) =>
    isSource ? [] : [[label, file] as const],
  );
  return [...client.files, ...library].flatMap(([name, { digest }]) =>
    NOT_FOR_PROVERS.test(name) ? [] : [[name, digest]],
  );
}

function digestsUnder(folder: string | undefined): [path: string, digest: string][] {
  if (folder === undefined || !isFolder(folder)) return [];
  return filesUnder(folder)
    .sort()
    .map((path) => [path, digestOf(readFileSync(join(folder, path)))]);
}

const digestOfFile = (path: string | undefined): string =>
  digestOf((path === undefined ? undefined : readIfPresent(path)) ?? '');

interface Identity {
  key: string;
  checkIds: number[];
  treeDigest: string;
}

interface Lookup {
  /** gnatwhy3's answer, if the obligation was proved before. */
  answer?: string;
  /** Otherwise takes the real answer, to be kept if it proves everything. */
  offer?: (answer: string) => void;
}

/** The proofs of single subprograms in the store, each under its obligation and all else that gnatwhy3 is given. */
export class ProofReuse {
  private readonly theories = new Map<string, Theories | undefined>();
  private readonly fresh: (() => void)[] = [];

  constructor(private readonly run: TestRun) {}

  async lookUp(request: ProofRequest | undefined, gnatwhy3: string): Promise<Lookup> {
    const { store, shared } = this.run.setting;
    const identity = request && store.folder !== undefined ? this.identify(request, gnatwhy3) : undefined;
    if (!request || !identity) return {};
    const { key, checkIds, treeDigest } = identity;
    const { value: known, keep } = await shared.take<ProvedResults>('answers', key);
    if (known) return { answer: answerFrom(known, checkIds, request.entity) };
    const offer = (answer: string): void => {
      const proved = provedResults(answer, checkIds);
      // Two subprograms can have one file name. gnatwhy3 may then have proved the other.
      if (proved && digestOfFile(request.treeFile) === treeDigest) this.fresh.push(() => keep(proved));
    };
    return { offer };
  }

  /** Call it once gnatprove has ended, when all that it read is known. */
  keep(): void {
    for (const keep of this.fresh) keep();
  }

  private identify(request: ProofRequest, gnatwhy3: string): Identity | undefined {
    const theories = remember(this.theories, gnatwhy3, () => (gnatwhy3 ? readTheories(gnatwhy3) : undefined));
    const tree = readIfPresent(request.treeFile);
    if (!theories || !tree) return undefined;
    const session = readIfPresent(join(request.sessionFolder, SESSION_FILE))?.toString('latin1') ?? '';
    const ownTheories = digestsUnder(request.extraTheories);
    // What a user wrote for the provers can refer to any name, and read any file.
    const isCustom =
      request.extraConfiguration !== undefined ||
      ownTheories.length > 0 ||
      hasScript(session) ||
      /\barg\d+=/.test(session);
    const inSession = new Set(renameableIn(session));
    const obligation = readObligation(tree, (name) => isCustom || theories.names.has(name) || inSession.has(name));
    if (!obligation) return undefined;
    const key = digestOfJson([
      this.run.setting.toolchainKey,
      theories.digest,
      digestOfFile(request.configuration),
      request.switches,
      obligation.digest,
      digestsUnder(request.sessionFolder),
      isCustom && [digestOfFile(request.extraConfiguration), ownTheories, this.inputsBesideSessions()],
    ]);
    return { key, checkIds: obligation.checkIds, treeDigest: digestOf(tree) };
  }

  private inputsBesideSessions(): unknown {
    return inputsBesideAda(this.run).filter(([name]) => basename(name) !== SESSION_FILE && !isSideFile(name));
  }
}
