import { hash } from 'node:crypto';

export function digestOf(content: string | Uint8Array): string {
  return hash('sha256', content).slice(0, 32);
}

export function digestOfJson(value: unknown): string {
  return digestOf(JSON.stringify(value));
}
