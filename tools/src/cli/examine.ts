import type { Command } from 'commander';
import { messageOf, UsageError } from '../errors.js';
import { shellLine } from '../process/quote.js';
import { printable } from '../report/console.js';
import { Toolbox } from '../toolchain/toolbox.js';
import { openRun } from './options.js';
import type { Finding } from '../doctor/finding.js';
import { crateFindings } from '../doctor/crate-findings.js';
import { libraryFindings, testFindings } from '../doctor/suite-findings.js';
import { toolFindings } from '../doctor/tool-findings.js';

type Sections = Record<string, Finding[]>;

/** Before `init`, a newcomer still wants to know whether the tools are there. */
async function withoutWorkspace(reason: string): Promise<Sections> {
  return {
    Tools: await toolFindings(new Toolbox(process.env), [], undefined),
    Workspace: [{ state: 'PROBLEM', subject: 'set-up', text: reason }],
  };
}

async function inWorkspace(command: Command): Promise<Sections> {
  const { workspace, entries, options, planner } = await openRun(command, { relearn: true });
  const { root, launcher } = workspace;
  return {
    Tools: await toolFindings(planner.tools, workspace.require, options.provers ?? workspace.provers),
    Workspace: [
      { state: 'ok', subject: 'root', text: root },
      ...(launcher.length > 0 ? [{ state: 'ok', subject: 'launcher', text: shellLine(launcher) } as const] : []),
    ],
    Crates: await crateFindings(planner, entries),
    Libraries: libraryFindings(planner.libraries),
    Tests: await testFindings(planner, entries),
  };
}

async function gather(command: Command): Promise<Sections> {
  try {
    return await inWorkspace(command);
  } catch (error) {
    if (error instanceof UsageError) return withoutWorkspace(messageOf(error));
    throw error;
  }
}

export async function examine(command: Command): Promise<{ lines: string[]; problems: number }> {
  const sections = Object.entries(await gather(command)).filter(([, findings]) => findings.length > 0);
  const all = sections.flatMap(([, findings]) => findings);
  const width = Math.max(...all.map(({ subject }) => subject.length));
  const lineOf = ({ state, subject, text }: Finding): string => {
    const start = `  ${state.padEnd('PROBLEM'.length)}  ${subject.padEnd(width)}  `;
    return printable(start + text.trim().replaceAll('\n', `\n${' '.repeat(start.length)}`));
  };
  return {
    lines: sections.flatMap(([title, findings]) => [title, ...findings.map(lineOf)]),
    problems: all.filter(({ state }) => state === 'PROBLEM').length,
  };
}
