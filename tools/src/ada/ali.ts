/** What the compiler recorded about one compilation. */
export interface Ali {
  /** The source that was compiled. */
  source: string | undefined;
  /** Every file that it read: base names for sources, whole paths for files of configuration pragmas. */
  dependencies: string[];
}

export function readAli(text: string): Ali {
  const dependencies = [...text.matchAll(/^D (?:"((?:[^"]|"")*)"|(\S+))/gm)].map(
    ([, quoted, plain]) => plain ?? quoted?.replaceAll('""', '"') ?? '',
  );
  return { source: /^U \S+\s+(\S+)/m.exec(text)?.[1], dependencies };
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
