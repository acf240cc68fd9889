const stem = (unit, dot = '-') => unit.toLowerCase().replaceAll('.', dot);

/** For each scheme, the file of a source and what `package Naming` says of a project's sources. */
export const NAMINGS = {
  'the usual file names': {
    file: ({ unit, part }) => `${stem(unit)}.${part === 'spec' ? 'ads' : 'adb'}`,
    attributes: () => [],
  },
  'other suffixes': {
    file: ({ unit, part }) => `${stem(unit, '__')}.${part === 'spec' ? 1 : 2}.ada`,
    attributes: () => [
      'for Spec_Suffix ("Ada") use ".1.ada";',
      'for Body_Suffix ("Ada") use ".2.ada";',
      'for Dot_Replacement use "__";',
    ],
  },
  'bodies named one by one': {
    file: ({ unit, part }) =>
      part === 'body' ? `The_${stem(unit)}.adb` : NAMINGS['the usual file names'].file({ unit, part }),
    attributes: (sources, file) =>
      sources.filter(({ part }) => part === 'body').map((body) => `for Body ("${body.unit}") use "${file(body)}";`),
  },
};

const listOf = (items) => `(${items.map((item) => `"${item}"`).join(', ')})`;
const packageOf = (name, lines) => (lines.length > 0 ? [`package ${name} is`, ...lines, `end ${name};`] : []);

export const fileOf = (project, source) => NAMINGS[project.naming].file(source);
export const projectFile = ({ folder, name }) => `${folder}/${name.toLowerCase()}.gpr`;

/** The project file and the sources of a project, by their paths in the workspace. */
export function filesOf(project) {
  const { name, folder, sourceFolder, sources, imports, parent, isLibrary, main, switches } = project;
  const file = (source) => fileOf(project, source);
  const up = folder.replaceAll(/[^/]+/g, '..');
  const reference = (other) => `"${up}/${projectFile(other)}"`;
  const lines = [
    ...imports.map((other) => `with ${reference(other)};`),
    `${isLibrary ? 'library ' : ''}project ${name}${parent ? ` extends ${reference(parent)}` : ''} is`,
    `for Source_Dirs use ("${sourceFolder}");`,
    'for Object_Dir use "obj";',
    ...(isLibrary ? [`for Library_Name use "${name.toLowerCase()}";`, 'for Library_Dir use "archive";'] : []),
    ...(main ? [`for Main use ("${file(main)}");`] : []),
    ...(project.unlisted ? [`for Source_Files use ${listOf(sources.map(file))};`] : []),
    ...packageOf('Naming', NAMINGS[project.naming].attributes(sources, file)),
    ...packageOf('Compiler', project.hasPragmas ? ['for Local_Configuration_Pragmas use "spark.adc";'] : []),
    ...packageOf(
      'Prove',
      Object.entries(switches).map(([index, given]) => `for Proof_Switches ("${index}") use ${listOf(given)};`),
    ),
    `end ${name};`,
  ];
  const written = [...sources, ...(project.unlisted ?? [])];
  return {
    [projectFile(project)]: `${lines.join('\n')}\n`,
    ...(project.hasPragmas && { [`${folder}/spark.adc`]: 'pragma SPARK_Mode (On);\n' }),
    ...Object.fromEntries(
      written.map((source) => [`${folder}/${sourceFolder}/${file(source)}`.replace('/./', '/'), source.text]),
    ),
  };
}
