import { join } from 'node:path';
import * as z from 'zod';
import { messageLine } from '../../baseline/check-messages.js';
import { textOf } from '../../baseline/compare.js';
import { TestError } from '../../errors.js';
import { remove } from '../../files/write.js';
import type { Gap, ProvedChecks } from '../../report/assurance.js';
import { SESSIONS_FOLDER } from '../../sessions/recorded.js';
import { PROVER_MEMORY_MB } from '../../steps/analyse.js';
import { checkBaseline } from '../../steps/check-baseline.js';
import { recordProof } from '../../steps/proof-findings.js';
import { recordSessions, requireSessions } from '../../steps/sessions.js';
import type { TestRun } from '../../steps/test-run.js';
import { commonFields, innerPath, integer, list, text } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';
import { why3 as why3Tool } from '../../toolchain/why3.js';
import type { Driver } from '../driver.js';
import { gapOf, provedIn } from './findings.js';
import { modelsOf, type ModelFile } from './models.js';
import { proveFile, type Goal } from './prove-file.js';
import { Provers } from './provers.js';

const provers = list(text).min(1, { error: 'expected at least one prover' });

const schema = mapping({
  ...commonFields,
  files: list(innerPath)
    .optional()
    .describe('The models to prove. By default, every .mlw and .why file of the test, at any depth.'),
  sources: text.optional().describe("A folder whose files are added to the test's own."),
  provers: provers.default(['z3']).describe('Tried in this order.'),
  steps: integer(0).default(2_000_000).describe('The limit on prover steps for each goal. 0 is no limit.'),
  replay: z.literal('session', { error: 'expected "session"' }).optional().describe('Replay proof/sessions.'),
  session_opt: mapping({ provers: provers.optional(), steps: integer(0).optional() })
    .default({})
    .describe('Settings that apply only when sessions are made.'),
});

type Settings = z.output<typeof schema>;

async function goalsOf(settings: Settings, run: TestRun, model: ModelFile): Promise<Goal[]> {
  if (!settings.replay) return proveFile(run, model.file, settings);
  const { createSession, replaySession } = await import('./session.js');
  if (run.setting.options.updateSessions) {
    const { provers: chosen = settings.provers, steps = settings.steps } = settings.session_opt;
    const goals = await proveFile(run, model.file, { provers: chosen, steps });
    refuseCrashes(goals, model.file);
    if (goals.length > 0) await createSession(run, model, goals);
  }
  return replaySession(run, model, settings);
}

function refuseCrashes(goals: readonly Goal[], model: string): void {
  const crashed = goals.find(({ outcome }) => outcome === 'crashed');
  if (crashed)
    throw new TestError(
      `A prover crashed on the goal ${crashed.goal} of ${model}, so it could not be judged. Check that the prover runs.`,
    );
}

export const why3Driver: Driver<Settings> = {
  name: 'why3',
  description: 'Proves WhyML models with Why3, and compares what stays unproved with the baseline.',
  target: 'prove',
  runsOnlyTools: true,
  schema,
  defaultTimeout: 300,
  hasSessions: (settings) => settings.replay !== undefined,

  needs: () => ({ tools: [why3Tool], memoryMbPerCore: PROVER_MEMORY_MB }),

  async foresee({ provers: names, replay }, { tools }) {
    const installed = await Provers.of(tools);
    if (replay) installed.any(names);
    else installed.among(names);
  },

  async run(settings, run) {
    const { updateSessions } = run.setting.options;
    if (updateSessions) remove(join(run.workDir, SESSIONS_FOLDER));
    else if (settings.replay) requireSessions(run);
    const subprograms: ProvedChecks[] = [];
    const gaps: Gap[] = [];
    for (const model of modelsOf(run, settings.files)) {
      const goals = await goalsOf(settings, run, model);
      refuseCrashes(goals, model.file);
      subprograms.push(...provedIn(goals, model.file));
      gaps.push(...goals.filter(({ outcome }) => outcome !== 'valid').map((goal) => gapOf(goal, model.file)));
    }
    recordProof(run, { subprograms, gaps });
    if (run.findings.counts.checks === 0)
      throw new TestError(
        'Why3 found no goal, so nothing is proved. Check "files", and that the models state something.',
      );
    if (updateSessions) await recordSessions(run);
    await checkBaseline(run, textOf(gaps.map(messageLine)), { style: 'proof' });
  },
};
