/**
 * The kinds of node in the trees that gnat2why writes, with a letter for each field after the node's header:
 * `L` for a set of labels, `P` for a position, `C` for a comment, `M` for the marker of a loop, and a dot for the rest.
 */
const RELEASE_16: Record<string, string> = {
  W_ABSTRACT_EXPR: '...',
  W_ANY_EXPR: '....L',
  W_ASSERT: '..',
  W_ASSIGNMENT: '...L',
  W_AXIOM: '...',
  W_AXIOM_DEP: '..',
  W_BINDER: '..',
  W_BINDING: '....',
  W_BINDING_REF: '....',
  W_CALL: '...',
  W_CLONE_DECLARATION: '.....',
  W_CLONE_SUBSTITUTION: '...',
  W_COMMENT: 'C',
  W_CONDITIONAL: '.....',
  W_CONNECTION: '....',
  W_DEREF: '..',
  W_EFFECTS: '...',
  W_ELSIF: '...',
  W_EPSILON: '...',
  W_EXCEPTION_DECLARATION: '..',
  W_EXISTENTIAL_QUANTIF: '.L.',
  W_FIELD_ASSOCIATION: '..',
  W_FIXED_CONSTANT: '..',
  W_FLOAT_CONSTANT: '..',
  W_FUNCTION_DECL: '.......LP',
  W_GLOBAL_REF_DECLARATION: '..LP',
  W_GOAL: '..',
  W_HANDLER: '...',
  W_IDENTIFIER: '..L',
  W_INCLUDE_DECLARATION: '...',
  W_INTEGER_CONSTANT: '.',
  W_LABEL: 'L..',
  W_LITERAL: '..',
  W_LOC_LABEL: 'P.M',
  W_LOOP: '....',
  W_META_DECLARATION: '..',
  W_MODULAR_CONSTANT: '..',
  W_MODULE: '..',
  W_NAME: '....',
  W_NAMESPACE_DECLARATION: '..',
  W_NOT: '.',
  W_RAISE: '...',
  W_RAISE_EFFECT: '...',
  W_RANGE_CONSTANT: '..',
  W_RANGE_TYPE_DEFINITION: '..',
  W_REAL_CONSTANT: '.',
  W_RECORD_ACCESS: '...',
  W_RECORD_AGGREGATE: '..',
  W_RECORD_BINDER: '..L.',
  W_RECORD_DEFINITION: '.',
  W_RECORD_UPDATE: '...',
  W_STATEMENT_SEQUENCE: '.',
  W_TAGGED: '...',
  W_THEORY_DECLARATION: '....C',
  W_TRANSPARENT_TYPE_DEFINITION: '.',
  W_TRIGGER: '.',
  W_TRIGGERS: '.',
  W_TRY_BLOCK: '...',
  W_TYPE: '....',
  W_TYPE_DECL: '..L.',
  W_UNIVERSAL_QUANTIF: '.L..',
  W_VARIANT: '.L.',
  W_VARIANTS: '.',
};

const BEFORE_16: typeof RELEASE_16 = { ...RELEASE_16, W_EXISTENTIAL_QUANTIF: '.L..', W_UNIVERSAL_QUANTIF: '.L...' };

/** A node starts with its kind and its number. Its domain follows, which release 14 puts among three fixed items. */
const FORMS = [
  { header: '.', kinds: RELEASE_16 },
  { header: '.', kinds: BEFORE_16 },
  { header: '....', kinds: BEFORE_16 },
];

const FIELDS = new Map(
  Object.keys(RELEASE_16).map((kind) => [kind, FORMS.map(({ header, kinds }) => header + (kinds[kind] ?? ''))]),
);

/** The letters for the items after a node's kind and number, if a known release writes such a node. */
export function fieldsOfNode(kind: string, count: number): string | undefined {
  return FIELDS.get(kind)?.find((fields) => fields.length === count);
}
