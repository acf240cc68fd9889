import { attributesLike, type Project } from '../ada/project.js';
import { tokenize, type Token } from '../ada/tokens.js';

/** The lower-case names of the files that have Proof_Switches of their own. gnatprove insists that they exist. */
export function filesWithProofSwitches(project: Project): string[] {
  return attributesLike(project, /^prove\.proof_switches\((?!ada\))/).map(([key]) =>
    key.slice(key.indexOf('(') + 1, -1),
  );
}

/** The file whose Proof_Switches the tokens from `at` on name, if they start with `lead`. */
function fileNamedAt(tokens: readonly Token[], at: number, lead: string): string | undefined {
  const [first, name, , index] = tokens.slice(at, at + 4);
  return first?.value === lead && name?.value === 'proof_switches' ? index?.value.toLowerCase() : undefined;
}

/** The files whose Proof_Switches a project file reads, to make other values from. */
export function filesWhoseSwitchesAreRead(bytes: Buffer): string[] {
  const tokens = tokenize(bytes.toString('latin1'));
  return tokens.flatMap((_, at) => fileNamedAt(tokens, at, "'") ?? []);
}

/** A project file with blanks in the place of the Proof_Switches of these files, so that those need not be staged. */
export function withoutSwitchesOf(files: readonly string[], bytes: Buffer): Buffer {
  const unwanted = new Set(files);
  const tokens = tokenize(bytes.toString('latin1'));
  const blanked = Buffer.from(bytes);
  let isInside = false;
  for (const [at, { offset, text }] of tokens.entries()) {
    isInside ||= unwanted.has(fileNamedAt(tokens, at, 'for') ?? '');
    if (isInside) blanked.fill(' ', offset, offset + text.length);
    if (text === ';') isInside = false;
  }
  return blanked;
}
