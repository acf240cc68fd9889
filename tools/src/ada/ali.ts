/** What the compiler recorded about one compilation. */
export interface Ali {
  /** The source that was compiled. */
  source: string | undefined;
  /** The unit's body, then its spec, or the one that it has. */
  parts: string[];
  /** The compiler's switches. */
  switches: string[];
  /** Every file that it read: base names for sources, whole paths for files of configuration pragmas. */
  dependencies: string[];
}

export function readAli(text: string): Ali {
  const dependencies = [...text.matchAll(/^D (?:"((?:[^"]|"")*)"|(\S+))/gm)].map(
    ([, quoted, plain]) => plain ?? quoted?.replaceAll('""', '"') ?? '',
  );
  const all = (line: RegExp): string[] => [...text.matchAll(line)].map(([, value = '']) => value);
  const parts = all(/^U \S+\s+(\S+)/gm);
  return { source: parts[0], parts, switches: all(/^A (\S+)/gm), dependencies };
}

const RUNTIME_SOURCE =
  /^(?:[agis]-.+|ada|gnat|system|interfac|calendar|directio|ioexcept|machcode|sequenio|text_io|unchconv|unchdeal)\.ad[sb]$/;

/** Whether a file has one of the names that GNAT keeps for its run-time library. */
export function isRuntimeSource(name: string): boolean {
  return RUNTIME_SOURCE.test(name);
}

/** The name must be in lower case. */
export function isRuntimeUnit(unit: string): boolean {
  return /^(ada|gnat|system|interfaces)(\.|$)/.test(unit);
}
