import { stringLiteral } from '../ada/tokens.js';

export interface GeneratedProject {
  name: string;
  /** The main programs, as source file and executable name. */
  mains?: Record<string, string>;
  sourceFolders?: string[];
  objectFolder?: string;
  /** Where the executables go. By default, with the objects. */
  programFolder?: string;
  /** On unless this is false. */
  assertions?: boolean | undefined;
  /** For the libraries too. */
  globalSwitches?: string[];
  proofSwitches?: string[];
  /** Where gnatprove keeps sessions. */
  proofFolder?: string | undefined;
  /** More declarations, as lines of project text. */
  declarations?: string[];
}

const listOf = (values: readonly string[]): string => `(${values.map(stringLiteral).join(', ')})`;

function provePackage({ proofSwitches = [], proofFolder }: GeneratedProject): string[] {
  const lines = [
    ...(proofSwitches.length > 0 ? [`      for Proof_Switches ("Ada") use ${listOf(proofSwitches)};`] : []),
    ...(proofFolder === undefined ? [] : [`      for Proof_Dir use ${stringLiteral(proofFolder)};`]),
  ];
  return lines.length > 0 ? ['   package Prove is', ...lines, '   end Prove;'] : [];
}

/** The project of a test that has none. */
export function generateProject(project: GeneratedProject, imports: readonly string[]): string {
  const {
    name,
    mains = {},
    sourceFolders = ['.'],
    objectFolder = 'obj',
    globalSwitches = [],
    declarations = [],
  } = project;
  return [
    ...imports.map((imported) => `with ${stringLiteral(imported)};`),
    `project ${name} is`,
    `   for Source_Dirs use ${listOf(sourceFolders)};`,
    `   for Object_Dir use ${stringLiteral(objectFolder)};`,
    `   for Exec_Dir use ${stringLiteral(project.programFolder ?? objectFolder)};`,
    `   for Main use ${listOf(Object.keys(mains))};`,
    '   package Builder is',
    `      for Global_Compilation_Switches ("Ada") use ${listOf([...(project.assertions === false ? [] : ['-gnata']), ...globalSwitches])};`,
    ...Object.entries(mains).map(
      ([main, program]) => `      for Executable (${stringLiteral(main)}) use ${stringLiteral(program)};`,
    ),
    '   end Builder;',
    '   package Compiler is',
    '      for Default_Switches ("Ada") use ("-gnat2022");',
    '   end Compiler;',
    ...provePackage(project),
    ...declarations.map((line) => `   ${line}`),
    `end ${name};`,
    '',
  ].join('\n');
}
