import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A folder may import from the rows above its own, and from no other.
const LAYERS = [
  ['files'],
  ['process', 'ada', 'cache'],
  ['observe', 'suite', 'baseline', 'sessions', 'report'],
  ['toolchain', 'library'],
  ['projects', 'alire'],
  ['staging'],
  ['steps'],
  ['harness', 'coverage'],
  ['programs'],
  ['drivers'],
  ['plan', 'options'],
  ['affected'],
  ['run', 'adopt', 'ci', 'doctor'],
  ['nx', 'perf', 'mutate', 'watch'],
  ['cli'],
];

const ONLY_NX = { regex: '^(nx|nx/.*|@nx/.*)$', message: 'Only nx/ imports Nx.' };
const ONLY_PROCESS = { group: ['execa', 'node:child_process'], message: 'Only process/ starts processes.' };

const WHOLE_ZOD = {
  selector: "ImportDeclaration[importKind='value'][source.value='zod'] > ImportSpecifier[imported.name='z']",
  message: 'Write "import * as z", or the bundle holds all of zod, which every run then loads.',
};

// What only one place may do.
const SINGLE_PLACES = [
  ['run/run.ts', "MemberExpression[object.name='Planner'][property.name='open']", 'Use Run.open.'],
  ['run/finish.ts', "ImportSpecifier[imported.name='writeReports']", 'A run ends in finishRun.'],
  ['nx/private/**', 'Literal[value=/^nx.(src|bin|dist)/]', "Only nx/private/ names Nx's inner modules."],
].map(([place, selector, message]) => ({ place, rule: { selector, message } }));

function exemption({ place }) {
  const others = SINGLE_PLACES.filter((other) => other.place !== place).map(({ rule }) => rule);
  return { files: [`tools/src/${place}`], rules: { 'no-restricted-syntax': ['error', WHOLE_ZOD, ...others] } };
}

function importRule(files, folder, more = []) {
  const row = LAYERS.findIndex((folders) => folders.includes(folder));
  const forbidden = LAYERS.slice(row).flat().filter((other) => other !== folder);
  const patterns = [
    ...(forbidden.length > 0 ? [{ regex: `^(\\.\\./)+(${forbidden.join('|')})/`, message: 'See LAYERS in eslint.config.js.' }] : []),
    ...(folder === 'nx' ? [] : [ONLY_NX]),
    ...(folder === 'process' ? [] : [ONLY_PROCESS]),
    ...more,
  ];
  return { files: [files], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

const foldersIn = (path) => readdirSync(path, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));
const unplaced = foldersIn('tools/src').filter((folder) => !LAYERS.flat().includes(folder));
if (unplaced.length > 0) throw new Error(`Give tools/src/${unplaced.join(', ')} a place in LAYERS.`);
const otherDrivers = { regex: `^(\\.\\./)+(${foldersIn('tools/src/drivers').join('|')})/`, message: 'A driver knows no other.' };

export default tseslint.config(
  { ignores: ['dist', 'coverage', 'out', 'sparklib-report', '.nx'] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.node } } },
  { files: ['tools/test/**'], languageOptions: { globals: { ...globals.jest } } },
  {
    files: ['tools/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'no-restricted-syntax': ['error', WHOLE_ZOD, ...SINGLE_PLACES.map(({ rule }) => rule)],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  ...SINGLE_PLACES.map(exemption),
  ...LAYERS.flat().map((folder) => importRule(`tools/src/${folder}/**`, folder)),
  importRule('tools/src/drivers/*/**', 'drivers', [otherDrivers]),
);
