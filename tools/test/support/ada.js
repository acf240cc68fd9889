/** A main procedure named Test. */
export function main(statements, units = []) {
  const clauses = units.map((unit) => `with ${unit}; use ${unit};\n`).join('');
  return `${clauses}procedure Test is\nbegin\n   ${statements}\nend Test;\n`;
}

export const prints = (text) => main(`Put_Line ("${text}");`, ['Ada.Text_IO']);
