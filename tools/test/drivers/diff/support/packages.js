/**
 * The sources of packages Left and Right. `subprograms` maps each profile to the rest of its two bodies, and each
 * package has the `declarations`. An expression function goes in the specification, with its contract.
 */
export function packages(subprograms, declarations = '') {
  const files = ['Left', 'Right'].flatMap((name, side) => {
    const all = Object.entries(subprograms).map(([profile, bodies]) => [profile, bodies[side]]);
    const bodies = all.filter(([, body]) => !body.startsWith('is ('));
    const spec = all.map(([profile, body]) => `${profile} ${body.startsWith('is (') ? body : ''};`);
    return [
      [
        `${name.toLowerCase()}.ads`,
        `with Interfaces; use Interfaces;\npackage ${name} is\n${declarations}\n${spec.join('\n')}\nend;\n`,
      ],
      ...(bodies.length > 0
        ? [
            [
              `${name.toLowerCase()}.adb`,
              `package body ${name} is\n${bodies.map((parts) => `${parts.join(' ')};`).join('\n')}\nend;\n`,
            ],
          ]
        : []),
    ];
  });
  return Object.fromEntries(files);
}

export const NEEDLE = {
  // A multiplication by an odd number is one-to-one, so exactly one input of 2 ** 64 takes the branch.
  'function Needle (X : Unsigned_64) return Unsigned_64': [
    'is (if (X xor 16#5DEE_CE66#) * 16#9E37_79B9_7F4A_7C15# = 16#1234_5678_9ABC_DEF0# then 0 else X)',
    'is (X)',
  ],
};
