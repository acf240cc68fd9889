import fc from 'fast-check';
import { readForeignFacts, readLinkFacts } from '#src/ada/link-facts.js';

test('an export is told from a word, a comment and an import', () => {
  const exports = (source) => readLinkFacts(source).exports;
  const yes = ['pragma Export (C, F);', 'X : T with Volatile, Export;', 'pragma Linker_Constructor (P);'];
  const no = ['procedure Export;', '-- pragma Export (C, F);', 'X : T with Import, External_Name => "export";'];
  expect([yes.map(exports), no.map(exports)]).toEqual([yes.map(() => true), no.map(() => false)]);
});

test('embedded files, linker options and the units of Ada symbols are found', () => {
  expect(
    readLinkFacts(`A : constant String with External_Initialization => "../a.bin";
      pragma Linker_Options ("-L../lib" & ASCII.NUL & "-lx" & "y"); pragma Import (C, F, "top__child__f");
      procedure G with Import, External_Name => "_ada_alone";`),
  ).toEqual({
    exports: false,
    embedded: ['../a.bin'],
    embedsUnknown: false,
    linksUnknown: false,
    linkerOptions: ['-L../lib', '-lxy'],
    linkedUnits: ['top.child.f', 'alone'],
  });
  expect(readLinkFacts('B : String with External_Initialization => "d/" & N;').embedsUnknown).toBe(true);
});

test('a name that is worked out is told from one that is written', () => {
  const ada = (text) => ['linksUnknown', 'embedsUnknown'].filter((fact) => readLinkFacts(text)[fact]).join();
  const foreign = (text) => ['linksUnknown', 'includesUnknown'].filter((fact) => readForeignFacts(text)[fact]).join();
  const rows = [
    [ada, 'pragma Import (C, F, "a_" & "_f");', 'linksUnknown'],
    [ada, 'pragma Import (C, F, Name);', 'linksUnknown'],
    [ada, 'procedure F with Import, Link_Name => Prefix & "f";', 'linksUnknown'],
    [ada, 'pragma Import (C, F, External_Name => "f"); pragma Import (C, G); X : T;', ''],
    [ada, 'Asm (".incbin """ & Name & """");', 'embedsUnknown'],
    [ada, 'Asm (".incbin ""a.bin""");', ''],
    [foreign, '# include CONFIG_FILE', 'includesUnknown'],
    [foreign, 'asm (".incbin \\"" FILE "\\"");', 'includesUnknown'],
    [foreign, '#define OF(unit) unit ## __value', 'linksUnknown'],
    [foreign, '#include <a.h>\n#define LOG(...) f (0, ##__VA_ARGS__)\nasm (".incbin \\"a\\"");', ''],
  ];
  for (const [read, text, facts] of rows) expect([text, read(text)]).toEqual([text, facts]);
});

test('every file that foreign text names is found, however the lines are spaced and ended', () => {
  const name = fc.stringMatching(/^[\w.][\w./ -]{0,12}$/);
  const forms = ['#_include_"@"', '#_include_next_<@>', '#if __has_include_(_"@")', '#_embed_<@>', "  INCLUDE_'@'"];
  const line = fc.tuple(fc.constantFrom(...forms, '.incbin_"@"'), fc.constantFrom('', ' ', '\t', ' \\\n'), name);
  const property = fc.property(fc.array(line), fc.constantFrom('\n', '\r\n'), (lines, end) => {
    const text = lines.map(([form, gap, file]) => form.replaceAll(/(?<![_ s])_(?!next)/g, gap).replace('@', file));
    const { includes } = readForeignFacts(text.join('\n').replaceAll('\n', end));
    expect(new Set(includes)).toEqual(new Set(lines.map(([, , file]) => file)));
  });
  fc.assert(property, { seed: 16, numRuns: 200 });
});
