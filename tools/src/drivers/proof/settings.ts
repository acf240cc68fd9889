import * as z from 'zod';
import type { Libraries } from '../../library/libraries.js';
import { boolean, commonFields, innerPath, integer, list, scenarioFields, text } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';

/** A library's own proof may take hours, where a client's takes minutes. */
const IN_PLACE_TIMEOUT_SECONDS = 4 * 3600;

const effortFields = {
  level: integer(0, 4).optional().describe("gnatprove's proof level. It takes the place of steps."),
  steps: integer(0).optional().describe('The limit on prover steps: 200, unless the project sets one.'),
  switches: list(text).optional().describe('More arguments for gnatprove, after the usual ones.'),
};

export const proofSchema = mapping({
  ...commonFields,
  ...scenarioFields,
  ...effortFields,
  project: text.optional().describe('The project to prove, if not test.gpr.'),
  library: text.optional().describe("Prove this library of workspace.json in place, under its own project's settings."),
  split: z
    .literal('units', { error: 'expected "units"' })
    .optional()
    .describe('Make one test for each unit of "library".'),
  sources: text.optional().describe("A folder whose files are added to the test's own."),
  body_mode: boolean
    .optional()
    .describe("Let the proof see SPARKlib's bodies. It does, unless it proves another library."),
  config_dir: innerPath.optional().describe("A folder with the test's own sparklib_config.ads."),
  manifest: innerPath.optional().describe('A folder of proof settings for each unit.'),
  replay: z
    .literal('session', { error: 'expected "session"' })
    .optional()
    .describe("Replay the sessions in the project's Proof_Dir."),
  session_opt: mapping(effortFields).default({}).describe('Settings that apply only when sessions are made.'),
})
  .refine(({ manifest, level, steps }) => manifest === undefined || (level ?? steps) === undefined, {
    path: ['manifest'],
    error: 'expected no "level" or "steps" beside it, as the manifest sets those',
  })
  .refine(({ library, project }) => library === undefined || project === undefined, {
    path: ['library'],
    error: 'expected no "project" beside it, as the library has its own',
  })
  .refine(({ split, library, replay }) => split === undefined || (library !== undefined && replay === undefined), {
    path: ['split'],
    error: 'expected a "library" to split, and no "replay"',
  })
  .overwrite((settings) =>
    settings.library === undefined ? settings : { ...settings, timeout: settings.timeout ?? IN_PLACE_TIMEOUT_SECONDS },
  );

export type ProofSettings = z.output<typeof proofSchema>;

/** Another library gets SPARKlib as plain gnatprove would give it. */
export function isInBodyMode({ body_mode: given, library }: ProofSettings, { presetName }: Libraries): boolean {
  return given ?? (library === undefined || library === presetName);
}

/** The settings with `session_opt` laid over them. */
export function generationSettings(settings: ProofSettings): ProofSettings {
  const { level, steps, switches } = settings.session_opt;
  return {
    ...settings,
    replay: undefined,
    level: level ?? (steps === undefined ? settings.level : undefined),
    steps: steps ?? settings.steps,
    switches: switches ?? settings.switches,
  };
}
