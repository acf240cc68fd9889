import { gnat } from '../toolchain/gnat.js';
import { gnatcov } from '../toolchain/gnatcov.js';
import { fitProvers, gnatprove } from '../toolchain/gnatprove.js';
import { simpleTool } from '../toolchain/probing.js';
import type { Toolbox, ToolSpec } from '../toolchain/toolbox.js';
import { why3 } from '../toolchain/why3.js';
import { z3 } from '../toolchain/z3.js';
import type { Finding } from './finding.js';

const USES: [ToolSpec, string][] = [
  [gnat, 'every test that builds Ada'],
  [gnatprove, 'proof, build and library-replay tests'],
  [why3, 'why3 tests'],
  [z3, 'why3, property and diff tests'],
  [simpleTool('gcov', 'run "apt-get install gcc"'), 'line coverage'],
  [gnatcov, 'statement and MC/DC coverage'],
];

async function toolFinding(tools: Toolbox, spec: ToolSpec, use: string, isRequired: boolean): Promise<Finding> {
  const subject = spec.name;
  const tool = await tools.find(spec);
  const remedy = `To get it, ${spec.install}.`;
  if (!tool) return { state: isRequired ? 'PROBLEM' : 'absent', subject, text: `Needed for ${use}. ${remedy}` };
  const lacksCompiler = spec === gnat && (await tools.require(gnat)).facts.configuration === undefined;
  if (tool.version === '' || lacksCompiler)
    return {
      state: 'PROBLEM',
      subject,
      text: `${tool.path} ${lacksCompiler ? 'finds no Ada compiler' : 'does not run'}. ${remedy}`,
    };
  return { state: 'ok', subject, text: `${tool.version}\n${tool.path}` };
}

async function proverFindings(tools: Toolbox, chosen: readonly string[] | undefined): Promise<Finding[]> {
  const facts = (await tools.find(gnatprove))?.facts;
  if (!facts) return [];
  const { leftOut } = fitProvers(chosen ?? [], facts);
  const installed = `gnatprove has ${facts.provers.join(', ') || 'none'}`;
  if (facts.provers.length > 0 && leftOut.length === 0) return [{ state: 'ok', subject: 'provers', text: installed }];
  const text = `${installed}. Put ${leftOut.join(', ') || 'cvc5 or z3'} on PATH.`;
  return [{ state: 'PROBLEM', subject: 'provers', text }];
}

export async function toolFindings(
  tools: Toolbox,
  required: readonly string[],
  chosenProvers: readonly string[] | undefined,
): Promise<Finding[]> {
  const findings: Finding[] = [{ state: 'ok', subject: 'node', text: process.version }];
  for (const [spec, use] of USES)
    findings.push(await toolFinding(tools, spec, use, spec === gnat || required.includes(spec.name)));
  for (const subject of required.filter((name) => !USES.some(([spec]) => spec.name === name))) {
    const path = tools.which(subject);
    findings.push({
      state: path ? 'ok' : 'PROBLEM',
      subject,
      text: path ?? 'workspace.json requires it. Put it on PATH.',
    });
  }
  return [...findings, ...(await proverFindings(tools, chosenProvers))];
}
