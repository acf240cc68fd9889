import { createHash } from 'node:crypto';

export function digestOf(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

export function digestOfJson(value: unknown): string {
  return digestOf(JSON.stringify(value));
}
