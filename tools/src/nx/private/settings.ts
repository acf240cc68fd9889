// What Nx would make of its own settings, for a command that does not start it.

import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { TargetConfiguration } from '@nx/devkit';
import { patternOf } from '../../ada/project.js';
import { parseSettings } from '../../files/json.js';
import { readIfPresent } from '../../files/read.js';
import type { Entry } from '../../plan/catalogue.js';
import type { Environment } from '../../process/run-process.js';

export interface NxSettings {
  extends?: string;
  defaultBase?: string;
  affected?: { defaultBase?: string };
  targetDefaults?: Record<string, TargetConfiguration | TargetConfiguration[]>;
  tasksRunnerOptions?: Record<string, { runner?: string }>;
  neverConnectToCloud?: boolean;
}

interface ProjectSettings {
  targets?: Record<string, TargetConfiguration | undefined>;
  nx?: ProjectSettings;
}

function readSettingsFile(root: string, path: string): object {
  const bytes = readIfPresent(join(root, path));
  return bytes ? (parseSettings(bytes, path) as object) : {};
}

export function readNxSettings(root: string): NxSettings {
  const own: NxSettings = readSettingsFile(root, 'nx.json');
  const preset = own.extends && createRequire(join(root, 'nx.json')).resolve(own.extends);
  return { ...(preset && readSettingsFile('/', preset)), ...own };
}

/** The `targetDefaults` that may reach one of our targets, by its name, a pattern or its executor. */
export function defaultsFor(target: string, { targetDefaults = {} }: NxSettings): TargetConfiguration[] {
  const reaches = (key: string): boolean =>
    key.startsWith('nx-ada:') || key.includes('{') || patternOf(key).test(target);
  return Object.entries(targetDefaults).flatMap(([key, defaults]) => (reaches(key) ? defaults : []));
}

/** What a test's own project.json or package.json says of a target. */
export function ownSettingsOf({ root: folder }: Entry, target: string, root: string): TargetConfiguration[] {
  const project: ProjectSettings = readSettingsFile(root, join(folder, 'project.json'));
  const { nx: ofPackage }: ProjectSettings = readSettingsFile(root, join(folder, 'package.json'));
  return [project, ofPackage].flatMap((settings) => settings?.targets?.[target] ?? []);
}

/** Whether there is a remote cache that is no self-hosted server, such as Nx Cloud. Errs towards yes. */
export function hasCacheOfNxAlone(settings: NxSettings, env: Environment): boolean {
  const keys = Object.keys(settings);
  const mayUseCloud = env.NX_NO_CLOUD !== 'true' && settings.neverConnectToCloud !== true;
  const namesCloud =
    keys.some((key) => key.startsWith('nxCloud')) || Boolean(env.NX_CLOUD_ACCESS_TOKEN ?? env.NX_CLOUD_AUTH_TOKEN);
  const runners = Object.values(settings.tasksRunnerOptions ?? {}).map(({ runner = '' }) => runner);
  return (
    (mayUseCloud && namesCloud) ||
    Boolean(env.NX_KEY) ||
    keys.some((key) => ['s3', 'gcs', 'azure'].includes(key)) ||
    runners.some((runner) => runner !== '' && !runner.endsWith('/tasks-runners/default'))
  );
}

/** Nx uploads every success but those that it thinks came from a cache, so this status keeps one from other machines. */
export function statusThatStaysLocal(root: string, env: Environment): { status?: string } {
  const isRemote = Boolean(env.NX_SELF_HOSTED_REMOTE_CACHE_SERVER) || hasCacheOfNxAlone(readNxSettings(root), env);
  return isRemote ? { status: 'local-cache' } : {};
}
