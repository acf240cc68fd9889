/** Each of these is a discriminant where it is on PATH. */
export const TOOL_DISCRIMINANTS: readonly string[] = [
  'alr',
  'alt-ergo',
  'colibri',
  'cvc4',
  'cvc5',
  'gcc',
  'gcov',
  'gnat',
  'gnatcov',
  'gnatprove',
  'gprbuild',
  'why3',
  'z3',
];
