import { basename, join, resolve } from 'node:path';

const TREE_ENDING = '.gnat-json';
/** What decides an answer. Any other switch, such as `--limit-line`, may depend on positions or write files. */
const DECIDING_FLAGS = ['--force', '--prove-all', '--replay'];
const DECIDING_OPTIONS = [
  ...['--timeout', '--steps', '--memlimit', '--prover', '--proof', '--warn-prover', '--warn-timeout'],
  ...['--counterexample', '--ce-prover', '--ce-steps', '--ce-timeout', '--giant-step-rac', '--rac-prover'],
];
const OTHER_OPTIONS = ['-j', '--socket', '--entity', '--proof-dir', '--why3-conf'];

/** A command line that gnat2why gives gnatwhy3, to prove one subprogram. */
export interface ProofRequest {
  treeFile: string;
  entity: number;
  switches: string[];
  /** The provers and their command lines, as gnatprove wrote them down. */
  configuration: string;
  /** The user's own provers. */
  extraConfiguration: string | undefined;
  /** The user's own theories. */
  extraTheories: string | undefined;
  /** gnatwhy3 starts from the session here, if there is one. */
  sessionFolder: string;
}

/** Undefined for a command that is not known to do just that. */
export function readProofRequest(command: readonly string[], cwd: string): ProofRequest | undefined {
  const [program, ...args] = command;
  const treeFile = resolve(cwd, args.pop() ?? '');
  if (program !== 'gnatwhy3' || !treeFile.endsWith(TREE_ENDING)) return undefined;
  const switches: string[] = [];
  const others = new Map<string, string>();
  for (let name = args.shift(); name !== undefined; name = args.shift()) {
    if (DECIDING_FLAGS.includes(name)) switches.push(name);
    else if (DECIDING_OPTIONS.includes(name)) switches.push(name, args.shift() ?? '');
    else if (OTHER_OPTIONS.includes(name)) others.set(name, args.shift() ?? '');
    else return undefined;
  }
  const entity = Number(others.get('--entity'));
  if (!Number.isInteger(entity)) return undefined;
  const proofFolder = others.get('--proof-dir');
  const stem = treeFile.slice(0, -TREE_ENDING.length);
  return {
    treeFile,
    entity,
    switches,
    configuration: join(cwd, 'why3.conf'),
    extraConfiguration: others.get('--why3-conf'),
    extraTheories: proofFolder && resolve(cwd, proofFolder, '_theories'),
    sessionFolder: proofFolder ? resolve(cwd, proofFolder, 'sessions', basename(stem)) : stem,
  };
}
