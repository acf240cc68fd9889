import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { messageOf, UsageError } from '../errors.js';

const AT_ONCE = 8;
const TIMEOUT_MS = 120_000;
const SERVER_VARIABLE = 'NX_SELF_HOSTED_REMOTE_CACHE_SERVER';
const TOKEN_VARIABLE = 'NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN';

/** A client of Nx's protocol for self-hosted cache servers. A server that fails costs only the shortcut, as with Nx. */
export class CacheServer {
  /** Why it is asked no more. */
  trouble: string | undefined;
  private mayWrite = true;
  private readonly lanes: Promise<unknown>[] = Array.from({ length: AT_ONCE }, () => Promise.resolve());
  private requests = 0;

  private constructor(
    private readonly url: string,
    private readonly token: string | undefined,
  ) {}

  static of(env: Record<string, string | undefined>): CacheServer | undefined {
    const url = env[SERVER_VARIABLE];
    return url ? new CacheServer(url.replace(/\/+$/, ''), env[TOKEN_VARIABLE]) : undefined;
  }

  get(id: string): Promise<Buffer | undefined> {
    return this.inTurn(async () => {
      const { status, body } = await this.request(id, { method: 'GET' }, [200, 403, 404]);
      // An entry that is damaged is a miss.
      return status === 200 ? promisify(gunzip)(body).catch(() => undefined) : undefined;
    });
  }

  /** Returns at once. The server keeps an entry that it has already, and stores nothing for a read-only token. */
  put(id: string, content: Buffer): void {
    const sending = this.inTurn(async () => {
      if (!this.mayWrite) return;
      const body = await promisify(gzip)(content);
      const { status } = await this.request(id, { method: 'PUT', body }, [200, 201, 202, 204, 403, 409, 413]);
      if (status === 403) this.mayWrite = false;
    });
    // A token that the server does not know has stopped the run already, at the first GET.
    sending.catch(() => undefined);
  }

  /** Waits until all that was put has been sent. */
  async flush(): Promise<void> {
    await Promise.all(this.lanes);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const lane = this.requests++ % AT_ONCE;
    const done = (this.lanes[lane] ?? Promise.resolve()).then(work);
    this.lanes[lane] = done.catch(() => undefined);
    return done;
  }

  private async request(id: string, init: RequestInit, expected: number[]): Promise<{ status: number; body: Buffer }> {
    const answer = { status: 0, body: Buffer.alloc(0) };
    if (this.trouble !== undefined) return answer;
    try {
      const headers = {
        'content-type': 'application/octet-stream',
        ...(this.token && { authorization: `Bearer ${this.token}` }),
      };
      const response = await fetch(`${this.url}/v1/cache/${id}`, {
        ...init,
        headers,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      answer.body = Buffer.from(await response.arrayBuffer());
      answer.status = response.status;
    } catch (error) {
      // The error's own message may quote the address, which can hold a password.
      const cause = error instanceof Error && error.cause !== undefined ? messageOf(error.cause) : 'no answer';
      this.trouble ??= `The cache server cannot be reached (${cause}), so the run went on without it.`;
      return answer;
    }
    if (answer.status === 401)
      throw new UsageError(
        `The cache server does not know the token. Mend ${TOKEN_VARIABLE}, or unset ${SERVER_VARIABLE}.`,
        1,
      );
    if (!expected.includes(answer.status))
      this.trouble ??= `The cache server answered with status ${answer.status}, so the run went on without it.`;
    return answer;
  }
}
