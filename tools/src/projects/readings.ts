import { machine } from 'node:os';
import type { ProjectHost } from '../ada/project-reader.js';
import type { Environment } from '../process/run-process.js';

/** The tools that read a test's projects, if not gprbuild alone. */
export type ProjectTool = 'gnatprove' | 'both';

/** One way in which a tool evaluates project files. */
export interface Reading {
  /** The value of GPR_TOOL. */
  tool: string;
  /** The value of `Project'Target` where no project sets it. */
  target: string;
  /** The newer project library lets `External` override the environment, and gives every project the root's `Runtime`. */
  isGpr2: boolean;
}

/** Every reading that the tools may make, gprbuild's first. With no compiler at hand, `target` is unknown. */
export function readingsBy(tool: ProjectTool | undefined, target: string | undefined): Reading[] {
  const targets = target === undefined ? [`${machine()}-linux`, `${machine()}-linux-gnu`] : [target];
  const each = (name: string, isGpr2: boolean, names = targets): Reading[] =>
    names.map((native) => ({ tool: name, target: native, isGpr2 }));
  return [
    ...(tool === 'gnatprove' ? [] : each('gprbuild', false)),
    // Release 12 has the older library and knows no target, but the gprbuild that it starts does.
    ...(tool === undefined ? [] : [...each('gnatprove', true), ...each('gnatprove', false, [...targets, ''])]),
  ];
}

/** The value of GPR_TOOL for a tool, which gives it its own name only if the environment gives none. */
export function toolName({ GPR_TOOL: given = '' }: Environment, tool: string): string {
  return given === '' ? tool : given;
}

/** What one reading answers to a project. `scenario` stands for `-X`. */
export class ToolValues implements Pick<ProjectHost, 'external' | 'implicit'> {
  /** Whether a project asked for something that another reading may answer otherwise. */
  mayDiffer = false;

  constructor(
    private readonly reading: Reading,
    private readonly scenario: (name: string) => string | undefined,
    private readonly env: Environment,
  ) {}

  readonly external = (name: string, ofRoot: string | undefined): string | undefined => {
    const { tool, isGpr2 } = this.reading;
    this.mayDiffer ||= name === 'GPR_TOOL' || ofRoot !== undefined;
    const values = [isGpr2 ? ofRoot : undefined, this.env[name], name === 'GPR_TOOL' ? tool : undefined, ofRoot];
    // Only -X can give the empty string: an empty variable counts as unset.
    return this.scenario(name) ?? values.find(Boolean);
  };

  readonly implicit = (key: string, ofRoot: string | undefined): string | undefined => {
    const { target, isGpr2 } = this.reading;
    this.mayDiffer = true;
    return key.startsWith('runtime') ? (isGpr2 ? ofRoot : undefined) : (ofRoot ?? target);
  };
}
