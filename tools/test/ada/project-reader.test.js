import { join } from 'node:path';
import fc from 'fast-check';
import { ProjectReader } from '#src/ada/project-reader.js';
import { attribute, patternOf, projectClosure } from '#src/ada/project.js';
import { stringLiteral } from '#src/ada/tokens.js';
import { inputOf } from '#src/files/input-file.js';
import { readingsBy, ToolValues } from '#src/projects/readings.js';

const finder = (files) => (name, folder) => files[name] && { path: join(folder, name), file: inputOf(files[name]) };

function read(files, externals = {}) {
  return new ProjectReader({ find: finder(files), external: (name) => externals[name] }).read('top', '/here');
}

test('variables, cases, inheritance and references to other projects are followed', () => {
  const files = {
    common: `abstract project Common is
      type Kind is ("a", "b"); Mode : Kind := external ("MODE", "a");
      Root := Common'Project_Dir & "src";
      package Prove is for Proof_Dir use "proof"; end Prove;
    end Common;`,
    base: `with "common"; project Base is
      case Common.Mode is when "a" => for Source_Dirs use (Common.Root); when others => for Source_Dirs use ("b1") & "b2"; end case;
      package Naming is for Spec ("A.B") use "odd.ads" at 1; end Naming;
    end Base;`,
    top: `limited with "top"; with "common", "absent"; project Top extends "base" is
      for Source_Dirs use Base'Source_Dirs & external_as_list ("MORE", ",");
      package Prove renames Common.Prove;
    end Top;`,
  };
  const top = read(files);
  expect(projectClosure([top]).map(({ name }) => name)).toEqual(['top', 'base', 'common']);
  expect(attribute(top, 'source_dirs')).toEqual(['/here/src']);
  expect(attribute(top, 'naming.spec(a.b)')).toEqual(['odd.ads']);
  expect(attribute(top, 'prove.proof_dir')).toEqual(['proof']);
  expect(attribute(read(files, { MODE: 'b', MORE: 'x,y' }), 'source_dirs')).toEqual(['b1', 'b2', 'x', 'y']);
});

test('exactly the branch of the scenario takes effect', () => {
  const property = fc.property(
    fc.uniqueArray(fc.string(), { minLength: 1, maxLength: 5 }),
    fc.string(),
    fc.nat(),
    (choices, other, pick) => {
      const value = [...choices, other][pick % (choices.length + 1)];
      const branches = choices
        .map((choice, index) => `when ${stringLiteral(choice)} => for Main use ("${index}");`)
        .join('\n');
      const top = `project Top is V := external ("V"); case V is ${branches} when others => for Main use ("-1"); end case; end Top;`;
      expect(attribute(read({ top }, { V: value }), 'main')).toEqual([String(choices.indexOf(value))]);
    },
  );
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test('a malformed project is read to its end', () => {
  const words =
    `with project extends is end case when => package renames for use ( ) , ; & := ' . "top" "x" external Top others limited`.split(
      ' ',
    );
  const property = fc.property(fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 40 }), (text) => {
    expect(read({ top: text.join(' ') }).path).toBe('/here/top');
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});

test('attributes and lists have the values that gprbuild gives them', () => {
  const top = `project Top is for Object_Dir use "obj";
    for Main use external_as_list ("LIST", ",") & Split ("x,,y", ",") & Project'Exec_Dir; end Top;`;
  expect(attribute(read({ top }, { LIST: ',a,,b,' }), 'main')).toEqual(['a', '', 'b', 'x', 'y', 'obj']);
});

test("each tool's reading takes the root's settings as that tool does", () => {
  const files = {
    top: `aggregate project Top is for Project_Files use ("part");
      for External ("Mode") use "aggregate"; for Runtime ("Ada") use "light"; end Top;`,
    part: `project Part is for Main use (external ("Mode"), Project'Runtime ("Ada"), Project'Target); end Part;`,
  };
  const mains = readingsBy('both', 'native').map((reading) => {
    const { external, implicit } = new ToolValues(reading, () => undefined, { Mode: 'environment' });
    const [part] = new ProjectReader({ find: finder(files), external, implicit }).read('top', '/here').aggregated;
    return attribute(part, 'main').join();
  });
  expect([...new Set(mains)]).toEqual(['environment,,native', 'aggregate,light,native', 'environment,,']);
});

test('a pattern matches its own text, and anything in the place of a star', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab.+(){}|^$\\-] ') });
  const matches = (start, middle, end) =>
    patternOf(`${start}*${end}`).test(start + middle + end) && !patternOf(start).test(`${start}a`);
  fc.assert(fc.property(text, text, text, matches), { seed: 4 });
});

// The values are those of gnatprove 16's project reader.
test.each([
  ['Lower (("A", "B")) & (Upper ("c"))', ['a', 'b', 'C']],
  ['(Item_At (("a", "b", "c"), "1"), Item_At (("a", "b", "c"), "-1"))', ['a', 'c']],
  ['Filter_Out (("value", "or", "o"), "o|.*e")', ['or']],
  ['Remove_Prefix (("src-a", "b"), "src-") & (Remove_Suffix ("c.d", ".d"))', ['a', 'b', 'c']],
  ['(Match ("x86_64-linux-gnu", "lin.x"), Match ("ab", "a(.)"), "z" & Match ("ab", "c"))', ['lin.x', 'b', 'z']],
  ['Match (("one", "or", "another"), "(.*r)", "r_\\1")', ['r_or', 'r_another']],
  ['(external (Kind, "UNSET", "b"))', ['b']],
])('%s is evaluated', (expression, value) => {
  const top = read({ top: `project Top is type Kind is ("a", "b"); for Source_Dirs use ${expression}; end Top;` });
  expect([attribute(top, 'source_dirs'), top.unevaluated]).toEqual([value, undefined]);
});

test('a call that cannot be evaluated is marked, unless the scenario passes over it', () => {
  const unevaluated = (call, mode) =>
    read({ top: `project Top is V := "${mode}"; case V is when "on" => X := ${call}; end case; end Top;` }).unevaluated;
  expect(unevaluated('File_As_List ("dirs.txt")', 'on')).toBe('file_as_list');
  expect(unevaluated('Lower (("A")) & "b"', 'on')).toBe('lower');
  expect(unevaluated('Match ("a", "[[:alpha:]]")', 'on')).toBe('match');
  expect(unevaluated('File_As_List ("dirs.txt")', 'off')).toBeUndefined();
});
