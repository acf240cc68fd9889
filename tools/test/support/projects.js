/** A project file. `imports` are its with clauses, and `qualifier` is such as "library". */
export function gpr(name, declarations = '', imports = [], qualifier = '') {
  const clauses = imports.map((imported) => `with "${imported}";\n`).join('');
  return `${clauses}${qualifier} project ${name} is\n${declarations}\nend ${name};\n`;
}

/** A library project whose sources are in src. */
export function libraryGpr(name, declarations = '', imports = []) {
  const layout = `for Source_Dirs use ("src"); for Object_Dir use "obj"; for Library_Dir use "lib";`;
  return gpr(name, `${layout} for Library_Name use "${name.toLowerCase()}"; ${declarations}`, imports, 'library');
}

/** A package with one function, Value. */
export function valuePackage(name, expression, units = [], aspects = '') {
  const clauses = units.map((unit) => `with ${unit};\n`).join('');
  return `${clauses}package ${name} ${aspects} is\n   function Value return Integer is (${expression});\nend ${name};\n`;
}

/** A main procedure, with Ada.Text_IO at hand. */
export function program(name, statements, units = []) {
  const clauses = units.map((unit) => `with ${unit};\n`).join('');
  return `with Ada.Text_IO; use Ada.Text_IO;\n${clauses}procedure ${name} is\nbegin\n   ${statements}\nend ${name};\n`;
}
