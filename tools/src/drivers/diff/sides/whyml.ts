export interface ModelFunction {
  name: string;
  hasPrecondition: boolean;
  /** The exceptions that its contract lists. */
  raises: string[];
}

export interface WhyModule {
  /** Its program functions, by their names in lower case. */
  functions: Map<string, ModelFunction>;
  /** Its capitalised names, by their spelling in upper case. */
  constructors: Map<string, string>;
}

const COMMENT = /\(\*(?!\))[^]*?\*\)/g;
const DEFINITION =
  /\b(?:let|with)\s+(?:(?:rec|partial|function|predicate|constant)\s+)*([a-z]\w*)((?:[^={]|\{[^}]*\})*)=/g;

/** As much of a module as calling it needs. Why3 judges the text. */
export function readModule(source: string, module: string): WhyModule | undefined {
  const modules = source.replaceAll(COMMENT, ' ').split(/^[ \t]*(?=module\s)/m);
  const text = modules.find((candidate) => /^module\s+(\w+)/.exec(candidate)?.[1] === module);
  if (!text) return undefined;
  const functions = new Map<string, ModelFunction>();
  for (const [, name = '', header = ''] of text.matchAll(DEFINITION)) {
    // A `let` with no parameters and no type is a local variable.
    if (header.trim() === '' || /^(lemma|ghost)$/.test(name)) continue;
    const clauses = [...header.matchAll(/\braises\s*\{([^}]*)/g)].map(([, clause = '']) => clause);
    const raises = clauses.flatMap((clause) => clause.match(/(?<=(^|[,|])\s*)[A-Z]\w*/g) ?? []);
    const hasPrecondition = /\brequires\b/.test(header);
    // A local of the same name must not hide a contract.
    if (hasPrecondition || raises.length > 0 || !functions.has(name.toLowerCase()))
      functions.set(name.toLowerCase(), { name, hasPrecondition, raises });
  }
  return { functions, constructors: new Map(text.match(/\b[A-Z]\w*/g)?.map((name) => [name.toUpperCase(), name])) };
}
