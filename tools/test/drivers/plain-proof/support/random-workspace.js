import { Random } from '#src/harness/inputs/random.js';
import {
  CALLERS,
  effortPiece,
  GENERIC_STATEMENTS,
  genericUnit,
  instanceUnit,
  mainUnit,
  packageOf,
  PIECES,
  statePieces,
  warningPiece,
} from './pieces.js';
import { fileOf, filesOf, NAMINGS, projectFile } from './project-files.js';

/** The projects, from the innermost to the library under proof, and how each takes in the one before it. */
const SHAPES = {
  'no import': [['Lib']],
  'one import': [['Base'], ['Lib', 'imports']],
  'a chain of imports': [['Base'], ['Mid', 'imports'], ['Lib', 'imports']],
  'an extending project': [['Old'], ['Lib', 'extends']],
  'an extending project with an import': [['Base'], ['Old', 'imports'], ['Lib', 'extends']],
  'an import that extends': [['Base'], ['Mid', 'extends'], ['Lib', 'imports']],
  'two imports': [['Base'], ['Mid', 'imports'], ['Lib', 'imports all']],
};
const RESETS = ['a Global contract', 'no Global contract', 'an effect in a subunit', 'an effect outside SPARK'];
const LIMITS = ['limits in the test', 'limits in the project', 'no limits'];
const FILE_SWITCHES = {
  'a file with its own prover': ['--prover=z3'],
  'a file with its own steps': ['--steps=1'],
  'a file with flow analysis only': ['--mode=flow'],
  'a file with legality rules only': ['--mode=check_all'],
};
const SWITCHED_PARTS = ['switches for a spec', 'switches for a body', 'switches for a unit with no body'];
const CLIENTS = ['a client with a project', 'a client with no project'];
const ODDS = {
  'library projects': 0.4,
  'a body that replaces an inherited one': 0.6,
  'a fault in an imported unit': 0.3,
  'an imported generic': 0.6,
  'a generic unit with no instance': 0.15,
  'an instance as a unit': 0.15,
  'a child unit': 0.3,
  'a package body outside SPARK': 0.15,
  'a main': 0.4,
  'a list of source files': 0.25,
  'SPARK_Mode in configuration pragmas': 0.2,
  'switches for a file': 0.55,
  'inherited switches': 0.9,
  'warnings as errors': 0.25,
  'a warning': 0.5,
  'a client': 0.4,
  'an earlier run, before an edit': 0.2,
};

export const FEATURES = [
  ...[SHAPES, PIECES, GENERIC_STATEMENTS, NAMINGS, FILE_SWITCHES, ODDS].flatMap(Object.keys),
  ...[RESETS, LIMITS, SWITCHED_PARTS, CLIENTS].flat(),
];

const SPARK = ' with SPARK_Mode';
const OFF = ' with SPARK_Mode => Off';
const STEPS = 60;

const aspectIn = (project) => (project.hasPragmas ? '' : SPARK);

const newProject = (name, fields) => ({
  ...{ name, folder: name.toLowerCase(), sourceFolder: 'src', naming: 'the usual file names' },
  ...{ sources: [], imports: [], switches: {}, leftOut: [] },
  ...fields,
});

class Generator {
  features = new Set();
  projects = [];
  generics = new Set();

  constructor(seed) {
    this.seed = seed;
    this.random = new Random('SPARK workspace', seed);
  }

  has(feature) {
    const has = this.random.below(100) < ODDS[feature] * 100;
    if (has) this.features.add(feature);
    return has;
  }

  /** One of the features of a list or a table: by default any, else the one whose turn it is. */
  choose(choices, turn = this.random.next()) {
    const names = Array.isArray(choices) ? choices : Object.keys(choices);
    const feature = names[turn % names.length];
    this.features.add(feature);
    return feature;
  }

  addProjects() {
    const areLibraries = this.has('library projects');
    const naming = this.choose(NAMINGS, Math.max(0, this.random.below(5) - 2));
    for (const [name, link] of SHAPES[this.choose(SHAPES, this.seed)]) {
      const previous = this.projects.at(-1);
      const imports = { imports: [previous], 'imports all': [...this.projects] }[link] ?? [];
      const parent = link === 'extends' ? previous : undefined;
      this.projects.push(newProject(name, { imports, parent, naming, isLibrary: areLibraries }));
    }
    this.library = this.projects.at(-1);
    this.own = [this.library.parent, this.library].filter(Boolean);
    this.imported = this.projects.filter((project) => !this.own.includes(project));
    this.library.hasPragmas = this.has('SPARK_Mode in configuration pragmas');
  }

  /** Gives each project below the library a state package, whose `Reset` calls that of the one before. */
  addState() {
    const holders = this.projects.length > 1 ? this.projects.slice(0, -1) : this.projects;
    const origin = `${holders[0].name}_State`;
    for (const project of holders) {
      const unit = `${project.name}_State`;
      const reset = this.choose(RESETS);
      const pieces = statePieces({
        unit,
        origin,
        statement: unit === origin ? 'Level := 0;' : `${this.state.api}.Reset;`,
        hasGlobals: reset === 'a Global contract',
        isSeparate: reset === 'an effect in a subunit',
      });
      if (this.imported.includes(project) && this.has('a fault in an imported unit'))
        pieces.push(PIECES['an overflow']({ name: 'Faulty' }));
      const isOff = reset === 'an effect outside SPARK';
      if (isOff) project.leftOut.push(`${unit}.Reset`, `${unit}.Peek`);
      project.sources.push(...packageOf(unit, pieces, { aspect: SPARK, bodyAspect: isOff ? OFF : SPARK }));
      this.state = { api: unit, origin };
    }
  }

  /** The inherited `Reset` gets no effect, so a proof that reads it in place of its replacement passes wrongly. */
  replaceBody() {
    const heir = this.projects.find(({ parent }) => parent);
    const body = heir?.parent.sources.find(({ part, text }) => part === 'body' && !text.includes('is separate'));
    if (!body || !this.has('a body that replaces an inherited one')) return;
    heir.sources.push({ ...body });
    body.text = withoutEffect(body.text);
  }

  /** The name of a generic unit, which is added on first use. */
  generic(kind) {
    const project = this.imported.length > 0 && this.has('an imported generic') ? this.imported[0] : this.library;
    const unit = `${project.name}_Generic_${kind}`;
    if (!this.generics.has(unit))
      project.sources.push(
        ...genericUnit(unit, kind, GENERIC_STATEMENTS[this.choose(GENERIC_STATEMENTS)], aspectIn(project)),
      );
    this.generics.add(unit);
    return unit;
  }

  addPackage(project, unit, makers, isOff = false) {
    const context = { ...this.state, random: this.random, generic: (kind) => this.generic(kind) };
    const pieces = makers.map((make, index) => {
      const name = `Step_${index + 1}`;
      return { name, ...make({ ...context, name }) };
    });
    const leftOut = pieces.flatMap((piece) => (isOff ? piece.name : (piece.leftOut ?? [])));
    project.leftOut.push(...leftOut.map((name) => `${unit}.${name}`));
    const aspect = aspectIn(project);
    const sources = packageOf(unit, pieces, { aspect, bodyAspect: isOff ? OFF : aspect });
    project.sources.push(...sources);
    return sources;
  }

  addUnits() {
    const { library } = this;
    const first = [CALLERS[this.choose(CALLERS)], PIECES[this.choose(PIECES, this.seed)]];
    const second = [PIECES[this.choose(PIECES)]];
    this.warningsAreErrors = this.has('warnings as errors');
    if (this.warningsAreErrors && this.has('a warning')) second.push(warningPiece);
    const switched = this.has('switches for a file') && this.choose(SWITCHED_PARTS);
    const isApart = switched === 'switches for a unit with no body';
    if (switched && !isApart) second.push(effortPiece);
    this.addPackage(library, 'First', first);
    const sources = this.addPackage(library, this.has('a child unit') ? 'First.Child' : 'Second', second);
    if (switched) {
      const [spec, body = spec] = isApart ? this.addPackage(library, 'Square', [effortPiece]) : sources;
      const file = fileOf(library, switched === 'switches for a body' ? body : spec);
      library.switches[file] = FILE_SWITCHES[this.choose(FILE_SWITCHES)];
    }

    if (this.has('a package body outside SPARK')) this.addPackage(library, 'Outside', [PIECES['an overflow']], true);
    if (this.has('an instance as a unit')) library.sources.push(instanceUnit('Instance', this.generic('package')));
    if (this.has('a generic unit with no instance'))
      library.sources.push(...genericUnit('Unused', 'package', 'X := X + N;', aspectIn(library)));
    if (!library.isLibrary && this.has('a main')) {
      library.main = mainUnit('Start', this.state, aspectIn(library));
      library.sources.push(library.main);
    }
    if (this.has('a list of source files'))
      library.unlisted = packageOf('Unlisted', [PIECES['an overflow']({ name: 'Faulty' })], { aspect: SPARK });
  }

  /** Returns the test's settings, and the switches that give plain gnatprove the same provers and limits. */
  addLimits() {
    const { switches } = this.library;
    const ofFiles = Object.values(switches).join();
    const general = this.warningsAreErrors ? ['--warnings=error'] : [];
    // One command line of plain gnatprove cannot choose provers for only those files that name none.
    const limits = this.choose(ofFiles.includes('--prover') ? LIMITS.slice(1) : LIMITS);
    if (limits === 'limits in the project') general.push(`--steps=${STEPS}`, '--prover=cvc5');
    const { parent } = this.library;
    const inherits = parent && general.length > 0 && ofFiles === '' && this.has('inherited switches');
    if (general.length > 0) (inherits ? parent.switches : switches).Ada = general;
    if (limits === 'limits in the test') {
      this.provers = this.random.pick([['cvc5'], ['z3'], ['cvc5', 'z3']]);
      return { yaml: `steps: ${STEPS}\n`, plain: [`--steps=${STEPS}`, `--prover=${this.provers.join()}`] };
    }
    const hasSteps = limits === 'limits in the project' || ofFiles.includes('--steps');
    return { yaml: '', plain: hasSteps ? [] : ['--steps=200'] };
  }

  newClient() {
    const client = newProject('Test', { folder: 'tests/client', sourceFolder: '.', imports: [this.library] });
    const hasProject = this.choose(CLIENTS) === 'a client with a project';
    this.addPackage(client, 'Client', [CALLERS[this.choose(CALLERS)], PIECES[this.choose(PIECES)]]);
    if (hasProject && this.has('a main')) {
      client.main = mainUnit('Client_Start', this.state, SPARK);
      client.sources.push(client.main);
    }
    return { client, hasProject };
  }
}

const withoutEffect = (text) => text.replace(/^(Level := 0|\w+\.Reset);$/m, 'null;');

/** What the comparison needs to know of a proof. `leftOut` names the bodies that were put outside SPARK. */
const subjectOf = (own, switches) => ({
  project: projectFile(own.at(-1)),
  folders: own.map(({ folder }) => folder),
  leftOut: own.flatMap(({ leftOut }) => leftOut),
  switches,
});

/**
 * A small workspace with the proofs `whole` and `split` of one library, and perhaps the proof `client`.
 * `plainFiles` are those that only plain gnatprove needs. `earlierFiles` are sources as they were before an edit.
 */
export function randomWorkspace(seed) {
  const generator = new Generator(seed);
  generator.addProjects();
  generator.addState();
  generator.replaceBody();
  generator.addUnits();
  const limits = generator.addLimits();
  const { client, hasProject } = generator.has('a client') ? generator.newClient() : {};
  const { projects, own, provers, features } = generator;

  const files = {
    ...Object.assign({}, ...projects.map(filesOf)),
    'tests/whole/test.yaml': `driver: proof\nlibrary: lib\n${limits.yaml}`,
    'tests/split/test.yaml': `driver: proof\nlibrary: lib\nsplit: units\n${limits.yaml}`,
  };
  const plainFiles = {};
  const prover = `--prover=${provers?.join() ?? 'cvc5'}`;
  if (client) {
    const { [projectFile(client)]: project, ...sources } = filesOf(client);
    Object.assign(files, sources, {
      'tests/client/test.yaml': `driver: proof\nsteps: ${STEPS}\nswitches: ['${prover}']\n`,
    });
    (hasProject ? files : plainFiles)[projectFile(client)] = project;
  }
  const edited = generator.has('an earlier run, before an edit')
    ? Object.entries(files).filter(([, text]) => text.includes('Level := 0;'))
    : [];
  const libraries = projects.filter((project) => !projects.some(({ parent }) => parent === project));
  return {
    features: [...features],
    files,
    plainFiles,
    earlierFiles: Object.fromEntries(edited.map(([path, text]) => [path, withoutEffect(text)])),
    config: {
      libraries: Object.fromEntries(libraries.map((project) => [project.folder, { project: projectFile(project) }])),
      provers,
    },
    library: subjectOf(own, limits.plain),
    // In gnatprove 16 the mode and the warnings of an imported project leak into its client, unless they are given.
    client: client && subjectOf([client], [`--steps=${STEPS}`, prover, '--mode=all', '--warnings=continue']),
  };
}
