import { parseAllDocuments } from 'yaml';

interface Configuration {
  stages?: unknown;
  include?: unknown;
}

export interface StageChoice {
  stage: string;
  /** A file that is not in the repository may list other stages. */
  isGuess: boolean;
}

/** The stages of a file, which win over those of what it includes. Undefined if it lists none, null if that is unknown. */
function stagesOf(path: string, read: (path: string) => string | null, seen: Set<string>): string[] | null | undefined {
  if (seen.has(path)) return undefined;
  seen.add(path);
  const text = read(path);
  // A file with inputs has a header before its jobs.
  const document = text === null ? undefined : parseAllDocuments(text, { logLevel: 'silent', merge: true }).at(-1);
  if (text === null || document?.errors.length) return null;
  const { stages, include = [] } = (document?.toJS({ maxAliasCount: -1 }) ?? {}) as Configuration;
  if (Array.isArray(stages)) return stages.flat().map(String);
  const lists = [include].flat().map((each) => {
    const local = typeof each === 'string' ? each : (each as { local?: unknown } | null)?.local;
    return typeof local === 'string' && !local.includes('://') ? stagesOf(local.replace(/^\//, ''), read, seen) : null;
  });
  return lists.findLast((list) => list) ?? lists.find((list) => list === null);
}

/** The stage for our jobs. One that the project does not list would make its whole pipeline invalid. */
export function chooseStage(entry: string, own: string, read: (path: string) => string | null): StageChoice {
  const listed = read(entry) === null ? undefined : stagesOf(entry, read, new Set([own]));
  const stages = (listed ?? ['test']).filter((name) => name !== '.pre' && name !== '.post');
  const stage = [/^test$/, /test|check|verif/i, /./].flatMap((pattern) =>
    stages.filter((name) => pattern.test(name)),
  )[0];
  return { stage: stage ?? '.post', isGuess: listed === null };
}
