/** A main procedure named Test. */
export function main(statements, units = []) {
  const clauses = units.map((unit) => `with ${unit}; use ${unit};\n`).join('');
  return `${clauses}procedure Test is\nbegin\n   ${statements}\nend Test;\n`;
}

export const prints = (text) => main(`Put_Line ("${text}");`, ['Ada.Text_IO']);

/** A package whose function Value returns `value`, as files of `folder`. */
export function unit(folder, name, value, withs = []) {
  const file = `${folder}/${name.toLowerCase().replaceAll('.', '-')}`;
  const clauses = withs.map((other) => `with ${other};\n`).join('');
  return {
    [`${file}.ads`]: `package ${name} is\n   function Value return Integer;\nend ${name};\n`,
    [`${file}.adb`]: `${clauses}package body ${name} is\n   function Value return Integer is (${value});\nend ${name};\n`,
  };
}

/** An exec test that passes when `condition` holds. */
export function checks(name, condition, units = [], yaml = '') {
  const clauses = units.map((other) => `with ${other};\n`).join('');
  return {
    [`tests/${name}/test.yaml`]: `driver: exec\n${yaml}`,
    [`tests/${name}/test.adb`]: `${clauses}procedure Test is\nbegin\n   pragma Assert (${condition});\nend Test;\n`,
  };
}

export const libraryProject = (declarations = '') =>
  `project Lib is\n   for Source_Dirs use ("src");\n   for Object_Dir use "obj";\n   ${declarations}\nend Lib;\n`;

export const WITH_LIBRARY = { libraries: { lib: { project: 'lib/lib.gpr' } } };
