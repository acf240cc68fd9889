import { parse } from 'yaml';

/** The helpers of upstream's support library that a legacy test.yaml may call. */
export const LEGACY_HELPERS = ['prove_all', 'do_flow', 'no_crash'];
export const LEGACY_TIMEOUT = 780;

export interface LegacyCall {
  helper: string;
  args: Record<string, unknown>;
  /** The other top-level keys. */
  rest: Record<string, unknown>;
}

/** A legacy test.yaml has no schema, so its values get the types that Python would give them. */
export function readLegacyCall(source: string): LegacyCall {
  const fields = (parse(source, { version: '1.1', uniqueKeys: false }) ?? {}) as Record<string, unknown>;
  const helper = LEGACY_HELPERS.find((name) => name in fields) ?? 'prove_all';
  const { [helper]: args, ...rest } = fields;
  return { helper, args: { ...(args as object | null) }, rest };
}
