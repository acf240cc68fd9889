/*
 * The Ada of the generated workspaces. A piece is what one subprogram or instance adds to a package: `spec` and `body`
 * hold its declarations, `withs` and `bodyWiths` the units that they name, and `leftOut` the name of a body outside SPARK.
 * `api` is the state package to call, and `origin` the one at the end of its chain, which holds the variables.
 */

const procedure = (name, statements, { aspects, locals = '' } = {}) => ({
  spec: `procedure ${name} (X : in out Integer)${aspects ? ` with ${aspects}` : ''};`,
  body: `procedure ${name} (X : in out Integer) is\n${locals}\nbegin\n${statements}\nend ${name};`,
});

const JUSTIFY = 'pragma Annotate (GNATprove, Intentional, "overflow check", "callers keep it small");';
const ASSUME = 'pragma Assume (X < 100, "the sensor reads below 100");';

/** An increment by the generic's N, which overflows unless N is 0. */
export const GENERIC_STATEMENTS = {
  'a plain generic': 'X := X + N;',
  'a justification in a generic': `X := X + N;\n${JUSTIFY}`,
  'an assumption in a generic': `${ASSUME}\nX := X + N;`,
};

/** These are judged rightly only if the effects of `Reset` are known. */
export const CALLERS = {
  'a division by zero after a call': ({ name, api, origin }) => ({
    ...procedure(name, `${api}.Reset;\nX := X mod ${origin}.Level;`, { aspects: `Pre => ${origin}.Level = 1` }),
    withs: [api, origin],
  }),
  'a false assertion after a call': ({ name, api }) => ({
    ...procedure(name, `${api}.Reset;\npragma Assert (${api}.Peek = Before);\nX := X / 2;`, {
      locals: `Before : constant Integer := ${api}.Peek;`,
    }),
    withs: [api],
  }),
  'a correct caller with a Global contract': ({ name, api, origin }) => ({
    ...procedure(name, `${api}.Reset;\nX := X mod ${origin}.Spare;`, {
      aspects: `Global => (Output => ${origin}.Level, Input => ${origin}.Spare), Pre => ${origin}.Spare = 3`,
    }),
    withs: [api, origin],
  }),
  'a Global contract that hides an effect': ({ name, api }) => ({
    ...procedure(name, `${api}.Reset;\nX := X / 2;`, { aspects: 'Global => null' }),
    withs: [api],
  }),
};

export const PIECES = {
  ...CALLERS,
  'an overflow': ({ name }) => procedure(name, 'X := X + 1;'),
  'a proved postcondition': ({ name }) =>
    procedure(name, 'X := X + 1;', { aspects: "Pre => X < 9, Post => X > X'Old" }),
  'a variable that is not initialised': ({ name }) =>
    procedure(name, 'if X > 0 then\nY := 1;\nend if;\nX := Y;', { locals: 'Y : Integer;' }),
  'a justification': ({ name }) => procedure(name, `X := X + 1;\n${JUSTIFY}`),
  'an assumption': ({ name }) => procedure(name, `${ASSUME}\nX := X + 1;`),
  'an inlined subprogram': ({ name }) =>
    procedure(name, 'X := X / 2;\nBump;\nX := X * 2;\nBump;', {
      locals: 'procedure Bump is\nbegin\nX := X + 1;\nend Bump;',
    }),
  'a body outside SPARK': ({ name }) => ({
    spec: `procedure ${name} (X : in out Integer);`,
    body: `procedure ${name} (X : in out Integer) with SPARK_Mode => Off is\nbegin\nX := X + 1;\nend ${name};`,
    leftOut: name,
  }),
  'a subunit': ({ name, random }) => {
    const { spec, body } = procedure(name, random.pick(['X := X + 1;', 'X := X / 2;']));
    return { spec, body: `procedure ${name} (X : in out Integer) is separate;`, subunit: body };
  },
  'a subunit outside SPARK': ({ name }) => ({
    ...PIECES['a body outside SPARK']({ name }),
    body: `procedure ${name} (X : in out Integer) is separate;`,
    subunit: PIECES['a body outside SPARK']({ name }).body,
  }),
  'a nested generic with two instances': ({ name }) => ({
    spec: `generic\nN : Integer;\nprocedure ${name} (X : in out Integer);`,
    body: [
      procedure(name, 'X := X + N;').body,
      `procedure ${name}_Zero is new ${name} (0);`,
      `procedure ${name}_One is new ${name} (1);`,
    ].join('\n'),
  }),
  'a nested generic with no instance': ({ name }) => ({
    spec: `generic\nN : Integer;\nprocedure ${name} (X : in out Integer);`,
    body: procedure(name, 'X := X + N;').body,
  }),
  'an instance of a generic package': ({ name, random, generic }) => {
    const unit = generic('package');
    return { [random.pick(['spec', 'body'])]: `package ${name} is new ${unit} (${random.below(2)});`, withs: [unit] };
  },
  'an instance of a generic subprogram': ({ name, random, generic }) => {
    const unit = generic('procedure');
    return { spec: `procedure ${name} is new ${unit} (${random.below(2)});`, withs: [unit] };
  },
  'an instance within a subprogram': ({ name, generic }) => {
    const unit = generic('package');
    return { ...procedure(name, 'Local.Add (X);', { locals: `package Local is new ${unit} (1);` }), withs: [unit] };
  },
  'an effect through a formal subprogram': ({ name, api, origin }) => ({
    spec: `generic\nwith procedure Act;\nprocedure ${name} (X : in out Integer) with Pre => ${origin}.Level = 1;`,
    body: `${procedure(name, `Act;\nX := X mod ${origin}.Level;`).body}\nprocedure ${name}_Reset is new ${name} (${api}.Reset);`,
    withs: [api, origin],
  }),
};

export const warningPiece = ({ name }) => procedure(name, 'Y := X;\nY := 2;\nX := X / Y;', { locals: 'Y : Integer;' });

/** Gives a file with its own switches checks that need a prover. */
export const effortPiece = ({ name }) => ({
  spec:
    `function ${name} (X : Integer) return Integer is (X * X)\n` +
    `with Pre => X in 2 .. 1000, Post => ${name}'Result mod X = 0;`,
});

const clauses = (units) => [...new Set(units)].map((unit) => `with ${unit};\n`).join('');

/** The sources of a package of pieces, each as its unit, its part and its text. */
export function packageOf(unit, pieces, { aspect, bodyAspect = aspect }) {
  const all = (field) => pieces.flatMap((piece) => piece[field] ?? []);
  const spec = `${clauses(all('withs'))}package ${unit}${aspect} is\n${all('spec').join('\n')}\n`;
  if (all('body').length === 0) return [{ unit, part: 'spec', text: `${spec}end ${unit};\n` }];
  const bodyWiths = pieces.flatMap((piece) => (piece.subunit ? [] : (piece.bodyWiths ?? [])));
  const body = `${clauses(bodyWiths)}package body ${unit}${bodyAspect} is\n${all('body').join('\n')}\nend ${unit};\n`;
  // A package may have a body only if its declaration needs one.
  const needsBody = pieces.some((piece) => piece.spec && piece.body) ? '' : 'pragma Elaborate_Body;\n';
  return [
    { unit, part: 'spec', text: `${spec}${needsBody}end ${unit};\n` },
    { unit, part: 'body', text: body },
    ...pieces
      .filter(({ subunit }) => subunit)
      .map(({ name, subunit, bodyWiths: withs }) => ({
        unit: `${unit}.${name}`,
        part: 'subunit',
        text: `${clauses(withs)}separate (${unit})\n${subunit}\n`,
      })),
  ];
}

/**
 * The pieces of a state package. `Reset` runs `statement`, and `Peek` reads the variable of `origin`. Only the part that
 * needs another unit names it, so that a proof must follow bodies and subunits to find the effects.
 */
export function statePieces({ unit, origin, statement, hasGlobals, isSeparate }) {
  const others = unit === origin ? [] : [origin];
  const subprogram = (name, heading, mode, statements) => {
    const spec = hasGlobals ? `${heading} with Global => (${mode} => ${origin}.Level);` : `${heading};`;
    const body = `${heading} is\nbegin\n${statements}\nend ${name};`;
    const parts = isSeparate ? { body: `${heading} is separate;`, subunit: body } : { body };
    return { name, spec, ...parts, [hasGlobals ? 'withs' : 'bodyWiths']: others };
  };
  return [
    ...(unit === origin ? [{ spec: 'Level : Integer := 1;\nSpare : Integer := 3;' }] : []),
    subprogram('Reset', 'procedure Reset', 'Output', statement),
    subprogram('Peek', 'function Peek return Integer', 'Input', `return ${origin}.Level;`),
  ];
}

/** A generic library unit, of the kind `package` or `procedure`. */
export function genericUnit(unit, kind, statements, aspect) {
  const formal = 'generic\nN : Integer;\n';
  if (kind === 'package') {
    const [spec, body] = packageOf(unit, [procedure('Add', statements)], { aspect });
    return [{ ...spec, text: formal + spec.text }, body];
  }
  const heading = `procedure ${unit} (X : in out Integer)${aspect}`;
  return [
    { unit, part: 'spec', text: `${formal}${heading};\n` },
    { unit, part: 'body', text: `${heading} is\nbegin\n${statements}\nend ${unit};\n` },
  ];
}

export const instanceUnit = (unit, generic) => ({
  unit,
  part: 'spec',
  text: `pragma SPARK_Mode (On);\nwith ${generic};\npackage ${unit} is new ${generic} (1);\n`,
});

/** A main procedure that divides by zero. */
export const mainUnit = (unit, { api, origin }, aspect) => ({
  unit,
  part: 'body',
  text:
    `${clauses([api, origin])}procedure ${unit}${aspect} is\nbegin\n` +
    `if ${origin}.Level = 1 then\n${api}.Reset;\n${origin}.Spare := 6 / ${origin}.Level;\nend if;\nend ${unit};\n`,
});
