// Generated suites. Unit 0 is reached by tests 0 and 1 alone, which is what the edit scenario changes.

import { crateGpr, manifest, pin } from '../../test/support/alire.js';

const range = (count) => Array.from({ length: count }, (_, index) => index);
const merged = (count, filesOf) => Object.assign({}, ...range(count).map(filesOf));
const UNITS = 24;
const SUBPROGRAMS = 12;

export const CONFIG = { libraries: { lib: { project: 'lib/lib.gpr' } } };
const LIBRARY = {
  'lib/lib.gpr':
    'project Lib is for Source_Dirs use ("src"); for Object_Dir use "obj";\n' +
    'package Compiler is for Default_Switches ("Ada") use ("-gnata", "-O1"); end Compiler; end Lib;\n',
};
const clientProject = (main) =>
  `with "lib"; project Test is ${main ? 'for Main use ("test.adb");' : ''} for Object_Dir use "obj";\n` +
  'package Compiler is for Default_Switches ("Ada") use ("-gnata"); end Compiler; end Test;\n';

function mixer(number, formal) {
  const profile = (index) => `procedure Mix_${index} (Data : in out Block; Key : Word)`;
  const body = (index) => `${profile(index)} is
      Carry : Word := Key + ${number + index};
   begin
      for I in Data'Range loop
         Carry := (if Carry mod 2 = 0 then Carry * 33 else Carry / 3) xor Data (I);
         Data (I) := Carry + Word (I mod 7);
      end loop;
   end Mix_${index};`;
  return {
    [`lib/src/unit_${number}.ads`]: `${formal ? 'generic type Word is mod <>;' : ''} package Unit_${number} is
   ${formal ? '' : 'type Word is mod 2**32;'} type Block is array (Positive range <>) of Word;
   ${range(SUBPROGRAMS)
     .map((index) => `${profile(index)} with Pre => Data'Length > 0;`)
     .join('\n   ')}
end Unit_${number};\n`,
    [`lib/src/unit_${number}.adb`]: `package body Unit_${number} is\n   ${range(SUBPROGRAMS).map(body).join('\n   ')}\nend Unit_${number};\n`,
  };
}

/** Each test uses six of the library's packages, or instances of them. */
export function execSuite(tests, generics) {
  const client = (number) => {
    const used = range(6).map((step) => (number < 2 && step === 0 ? 0 : 1 + ((number + step * 4) % (UNITS - 1))));
    const call = (unit) => `   declare
      ${generics ? `type Word is mod 2**32; package P is new Unit_${unit} (Word);` : `package P renames Unit_${unit};`}
      Data : P.Block (1 .. 64) := (others => ${number});
   begin
      P.Mix_${number % SUBPROGRAMS} (Data, 1);
   end;`;
    return {
      [`tests/t${number}/test.yaml`]: 'driver: exec\n',
      [`tests/t${number}/test.gpr`]: clientProject(true),
      [`tests/t${number}/test.adb`]: `${used.map((unit) => `with Unit_${unit};`).join(' ')}\nprocedure Test is\nbegin\n${used.map(call).join('\n')}\nend Test;\n`,
    };
  };
  return { ...LIBRARY, ...merged(UNITS, (number) => mixer(number, generics)), ...merged(tests, client) };
}

/** A crate of the same packages, and a nested crate with the programs of `alr test`. */
export function crateSuite(tests) {
  const check = (number) => ({
    [`lib/tests/src/check_${number}.adb`]: `with Unit_${number % UNITS}; use Unit_${number % UNITS};
procedure Check_${number} is
   Data : Block (1 .. 8) := (others => 0);
begin
   Mix_0 (Data, 1);
   pragma Assert (Data (1) /= 0);
end Check_${number};\n`,
  });
  return {
    'lib/alire.toml': manifest('lib'),
    'lib/lib.gpr': crateGpr('lib'),
    'lib/tests/alire.toml': manifest('checks', pin('lib', '..')),
    'lib/tests/checks.gpr': `with "config/checks_list_config.gpr";\n${crateGpr('checks', 'for Main use Checks_List_Config.Test_Files;')}`,
    ...merged(UNITS, (number) => mixer(number, false)),
    ...merged(tests, check),
  };
}

/** A package of loops to prove, at about ten checks a loop. Its `context` declares `Table`, or imports it. */
function summing(name, subprograms, { context = '', declarations = '' }) {
  const profile = (index) => `procedure Add_${index} (Data : in out Table; Total : out Natural)`;
  const contract =
    "with Pre => Data'Last <= 1000 and (for all X of Data => X <= 500), Post => (for all X of Data => X < 100);";
  const body = (index) => `${profile(index)} is
   begin
      Total := 0;
      for I in Data'Range loop
         Data (I) := (Data (I) + ${index + 1}) mod 100;
         Total := Total + Data (I);
         pragma Loop_Invariant (Total <= 100 * I);
         pragma Loop_Invariant (for all J in Data'First .. I => Data (J) < 100);
      end loop;
   end Add_${index};`;
  const all = (text) => range(subprograms).map(text).join('\n   ');
  return {
    spec: `${context} package ${name} with SPARK_Mode is\n   ${declarations}\n   ${all((index) => `${profile(index)} ${contract}`)}\nend ${name};\n`,
    body: `package body ${name} with SPARK_Mode is\n   ${all(body)}\nend ${name};\n`,
  };
}

const TABLE = 'type Table is array (Positive range <>) of Natural;';

/** Clients with no main, each with `subprograms` loops to prove. */
export function proofSuite(tests, subprograms) {
  const client = (number) => {
    const { spec, body } = summing('Client', subprograms, { context: `with Unit_${number + 1};`, declarations: TABLE });
    return {
      [`tests/p${number}/test.yaml`]: 'driver: proof\nsteps: 2000\n',
      [`tests/p${number}/test.gpr`]: clientProject(false),
      [`tests/p${number}/client.ads`]: spec,
      [`tests/p${number}/client.adb`]: body,
    };
  };
  return { ...LIBRARY, ...merged(UNITS, (number) => mixer(number, false)), ...merged(tests, client) };
}

/** A library whose units all use one spec, with the proof that `nx-ada init` writes for it. */
export function sparkLibrary(units, subprograms) {
  const unit = (number) => {
    const { spec, body } = summing(`Sums_${number}`, subprograms, { context: 'with Tables; use Tables;' });
    return { [`lib/src/sums_${number}.ads`]: spec, [`lib/src/sums_${number}.adb`]: body };
  };
  return {
    'lib/lib.gpr': `project Lib is for Source_Dirs use ("src"); for Object_Dir use "obj";
package Prove is for Proof_Switches ("Ada") use ("--prover=cvc5,z3", "--steps=2000"); end Prove; end Lib;\n`,
    'lib/src/tables.ads': `package Tables with SPARK_Mode is\n   ${TABLE}\nend Tables;\n`,
    'tests/lib/test.yaml': 'driver: proof\nlibrary: lib\nsplit: units\n',
    ...merged(units, unit),
  };
}

/** Tests that start two processes and do nothing else. */
export const trivialSuite = (tests) =>
  merged(tests, (number) => ({
    [`tests/t${number}/test.yaml`]: 'driver: exec\nruns: [{project: test.gpr, binary: run.sh}]\n',
    [`tests/t${number}/test.gpr`]: 'abstract project Test is end Test;\n',
    [`tests/t${number}/run.sh`]: `#!/bin/sh\n# ${number}\n`,
  }));

/** The same number of cached tasks with no plugin. */
export const plainNxSuite = (tasks) => ({
  'nx.json': '{ "analytics": false }',
  ...merged(tasks, (number) => ({
    [`tests/t${number}/project.json`]: JSON.stringify({
      name: `t${number}`,
      targets: { test: { command: 'true', cache: true } },
    }),
  })),
});
