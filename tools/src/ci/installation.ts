import { basename } from 'node:path';
import type { ToolsInUse } from './ci-tools.js';
import { digestOfJson } from '../files/digest.js';
import { TOOLCHAIN, type Pipeline } from './pipeline.js';

/** By the release of GNAT that each has. */
const DEBIAN_RELEASES = new Map([
  [12, 'bookworm'],
  [14, 'trixie'],
]);
const NEWEST_DEBIAN = 'trixie';
/** For a tool that this machine lacks. gnatprove is supported from the same release. */
const DEFAULT_GNAT = 14;
const DEFAULT_ALIRE = '2.1.0';
const PREFIX = '/opt/ada-tools';

const COMPILER_PARTS = ['gprbuild', 'gnat', 'gcc', 'gcov'];
const DEBIAN_PACKAGES = new Map([
  ['why3', ['why3', 'z3']],
  ['z3', ['z3']],
  ['cvc4', ['cvc4']],
  ['cvc5', ['cvc5']],
  ['python3', ['python3']],
  ['make', ['make']],
  ['sh', []],
  ['bash', []],
]);

export interface Installation extends Pick<Pipeline, 'image' | 'installTools' | 'toolchainKey' | 'toolFolder'> {
  /** What the user must add a step for. */
  unknown: string[];
}

function alireLines(version: string, crates: readonly string[]): string[] {
  const archive = `"$TOOLCHAIN/ada-tools.tar"`;
  const zip = `https://github.com/alire-project/alire/releases/download/v${version}/alr-${version}-bin-x86_64-linux.zip`;
  const fetch = [
    `curl -fsSL -o /tmp/alr.zip ${zip}`,
    `unzip -qo /tmp/alr.zip bin/alr -d ${PREFIX}`,
    ...(crates.length > 0
      ? [
          `${PREFIX}/bin/alr -n toolchain --disable-assistant`,
          `${PREFIX}/bin/alr -n install --prefix=${PREFIX} ${crates.join(' ')}`,
        ]
      : []),
    `tar -cf ${archive}.part -C ${PREFIX} .`,
    `mv ${archive}.part ${archive}`,
  ];
  return [
    `mkdir -p ${PREFIX}`,
    [
      `if [ -f ${archive} ]; then`,
      `  tar -xf ${archive} -C ${PREFIX}`,
      'else',
      ...fetch.map((line) => `  ${line}`),
      'fi',
    ].join('\n'),
    // Else Alire would fetch the newest compiler, and build the crates with that.
    `${PREFIX}/bin/alr -n toolchain --disable-assistant`,
  ];
}

/** How a Debian image gets `tools`, in the releases that this machine has. */
export function installationOf(tools: readonly string[], inUse: ToolsInUse): Installation {
  const { releases, isSystemCompiler, system, installed } = inUse;
  const { gnat = DEFAULT_GNAT, gnatprove = Math.max(gnat, DEFAULT_GNAT), gnatcov, alr = DEFAULT_ALIRE } = releases;
  const withCompiler = isSystemCompiler ? DEBIAN_RELEASES.get(gnat) : undefined;
  const crates = [
    ...(withCompiler ? [] : [`gnat_native^${gnat}`, 'gprbuild']),
    ...(tools.includes('gnatprove') ? [`gnatprove^${gnatprove}`] : []),
    ...(tools.includes('gnatcov') ? [gnatcov ? `gnatcov^${gnatcov}` : 'gnatcov'] : []),
  ];
  const usesAlire = crates.length > 0 || tools.includes('alr');
  // A package of Ada libraries fits only the compiler of its own system.
  const libraries = [...installed].map(([path, name]) => ({ path, name: system === withCompiler ? name : undefined }));
  const packages = [
    ...(withCompiler ? ['gnat', 'gprbuild'] : []),
    ...tools.flatMap((tool) => DEBIAN_PACKAGES.get(tool) ?? []),
    ...libraries.flatMap(({ name }) => name ?? []),
  ];
  const apt = [
    'mkdir -p "$TOOLCHAIN/apt/partial"',
    'apt-get update -qq',
    `apt-get install -y -qq -o Dir::Cache::Archives="$TOOLCHAIN/apt" ${[...new Set(packages)].join(' ')}`,
  ];
  const image = `node:22-${withCompiler ?? NEWEST_DEBIAN}`;
  // Alire 1 cannot install tools.
  const alire = usesAlire ? alireLines(crates.length > 0 && alr.startsWith('1.') ? DEFAULT_ALIRE : alr, crates) : [];
  const installTools = [
    `TOOLCHAIN="$PWD/${TOOLCHAIN}" && mkdir -p "$TOOLCHAIN"`,
    ...(packages.length > 0 ? apt : []),
    ...alire,
  ];
  const known = [...COMPILER_PARTS, ...DEBIAN_PACKAGES.keys(), 'alr', 'gnatprove', 'gnatcov'];
  return {
    image,
    installTools,
    toolchainKey: `nx-ada-tools-${digestOfJson([image, installTools]).slice(0, 12)}`,
    toolFolder: usesAlire ? `${PREFIX}/bin` : undefined,
    unknown: [
      ...tools.filter((tool) => !known.includes(tool)),
      ...libraries.flatMap(({ path, name }) => (name === undefined ? basename(path) : [])),
    ],
  };
}
