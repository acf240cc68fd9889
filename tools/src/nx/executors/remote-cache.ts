import { join } from 'node:path';
import { readIfPresent } from '../../files/read.js';

/** Errs towards yes. */
export function hasRemoteCache(root: string): boolean {
  const settings = readIfPresent(join(root, 'nx.json'))?.toString() ?? '';
  const { NX_SELF_HOSTED_REMOTE_CACHE_SERVER, NX_CLOUD_ACCESS_TOKEN, NX_KEY } = process.env;
  return (
    [NX_SELF_HOSTED_REMOTE_CACHE_SERVER, NX_CLOUD_ACCESS_TOKEN, NX_KEY].some(Boolean) ||
    /"(nxCloud\w+|tasksRunnerOptions|s3|gcs|azure)"\s*:/.test(settings)
  );
}
