/** What a process did outside its own folders, by the keeper's letter for it. */
const ACTIONS = {
  S: 'looks',
  K: 'looks at link',
  R: 'reads',
  L: 'lists',
  /** Makes a folder, a link or a file that must be new. */
  M: 'makes',
  /** Replaces all that a file holds. */
  W: 'writes',
  /** Adds to a file, or cuts it short. */
  A: 'alters',
  /** Opens a file to read and write, and makes it if need be. */
  E: 'edits',
  D: 'removes',
  Y: 'links',
  B: 'binds',
  C: 'connects',
  V: 'asks for variable',
  U: 'hides',
} as const;

export interface ProcessEvent {
  action: (typeof ACTIONS)[keyof typeof ACTIONS];
  /**
   * For a path, what was there just before: `ABSENT`, `A_FOLDER`, or `inode:seconds:nanoseconds` of its last change.
   * For a port, the inode of its socket, or 0. For a variable, its name.
   */
  stamp: string;
  /** A path, an address, the program that asks for a variable, or what hides a process from the keeper. */
  subject: string;
}

export const ABSENT = '-';
export const A_FOLDER = 'd';

/** Each ends in NUL, and is a letter, the stamp, a blank and the subject. */
export function readProcessEvents(bytes: Buffer): ProcessEvent[] {
  const texts = bytes.toString().split('\0').slice(0, -1);
  return texts.map((text) => {
    const blank = text.indexOf(' ');
    return {
      action: ACTIONS[text.charAt(0) as keyof typeof ACTIONS],
      stamp: text.slice(1, blank),
      subject: text.slice(blank + 1),
    };
  });
}
