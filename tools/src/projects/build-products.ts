const stemOf = (name: string): string => name.replace(/\.[^.]*$/, '');

/**
 * The files of one folder that a build left there. A stage must not have them, as gprbuild would take them to be up to
 * date. Each is known by the record that the tools keep of it, so a test's own `one.stdout` or `blob.o` is none.
 */
export function buildProductsAmong(names: readonly string[]): Set<string> {
  const records = names.filter((name) => /\.(ali|d|bexch)$/.test(name));
  if (records.length === 0) return new Set();
  const present = new Set(names);
  const programs = records.filter((name) => name.endsWith('.bexch')).map(stemOf);
  const compiled = new Set(records.map(stemOf).filter((stem) => present.has(`${stem}.o`)));
  return new Set(
    names.filter((name) => {
      const stem = stemOf(name);
      if (/\.(ali|o|cswi)$/.test(name) && compiled.has(stem)) return true;
      // These are named after the source, as in main.adb.stdout.
      if (/\.\w+\.(stdout|stderr)$/.test(name) && compiled.has(stemOf(stem))) return true;
      return programs.some((main) => name === main || name === `${main}.bexch` || name.startsWith(`b__${main}.`));
    }),
  );
}
