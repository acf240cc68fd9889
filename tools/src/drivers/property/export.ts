import { stringLiteral } from '../../ada/tokens.js';
import { TestError } from '../../errors.js';
import type { Code } from '../../harness/code.js';
import {
  around,
  inputDeclarations,
  inputImages,
  replayChoices,
  subtypeDeclarations,
  subtypeOf,
} from '../../harness/inputs/input-code.js';
import { isScalar } from '../../harness/inputs/input.js';
import { looksLikeFunction } from '../../harness/sources.js';
import { standAloneMain, type ExportedCase } from '../../harness/stand-alone.js';
import type { TestRun } from '../../steps/test-run.js';
import { checkModel } from './check.js';
import { holds } from './logic/formula.js';
import { descriptionName } from './logic/partitions.js';
import type { Model } from './model/model.js';
import {
  setTruth,
  EXACT_ARITHMETIC,
  isOfScalars,
  replacementIn,
  runForms,
  SHARED_DECLARATIONS,
} from './program/pieces.js';
import type { Trial } from './program/trials.js';
import type { PropertySettings } from './settings.js';

const PRINT = 'Ada.Text_IO.Put_Line';

/** The statements of a trial in a row. Each `declare` that they open is closed at the end. */
function statementsOf(model: Model, { mode, wanted = '', steps, given }: Trial, runIsFunction: boolean): Code {
  const scalars = model.inputs.filter(isScalar);
  const inputs = mode === 'screen' ? scalars : model.inputs;
  const blocks = ['   end;'];
  const walk = steps.flatMap(({ name, stages }) => [
    `   ${PRINT} (${stringLiteral(`Morphism ${name}`)});`,
    stages
      .flatMap(({ action }) => model.actions[action] ?? [])
      .map((action) => {
        const { input, value } = replacementIn(action, inputs) ?? {};
        if (!input || !value) return around('   ', action, '');
        blocks.push('   end;');
        const type = subtypeOf(input);
        return [
          '   declare',
          around(`   Nx_New : ${type} := `, value, ';'),
          `   ${input.name} : ${type} renames Nx_New;`,
          '   begin',
        ];
      }),
    inputImages(inputs, PRINT),
  ]);
  const truths = model.properties
    .filter((property) => mode !== 'screen' || isOfScalars(property, model))
    .map(({ name, predicate }) => [
      setTruth(predicate),
      `   if Nx_Truth then ${PRINT} (${stringLiteral(`It is ${name}`)}); end if;`,
    ]);
  const accepts = holds(model.expect, wanted);
  const test = model.run &&
    mode === 'run' && [
      `   ${PRINT} ("It must be ${accepts ? 'accepted' : 'rejected'}");`,
      runForms(model.run, runIsFunction),
      `   pragma Assert (${accepts ? 'Nx_Truth, "rejected"' : 'not Nx_Truth, "accepted"'});`,
    ];
  return [
    replayChoices(given.slice(scalars.length)),
    '   declare',
    scalars.map(
      (input, index) =>
        `   ${input.name} : ${subtypeOf(input)} := ${subtypeOf(input)}'Val (${String(given[index] ?? 0n)});`,
    ),
    inputDeclarations(inputs.filter((input) => !isScalar(input))),
    '   begin',
    inputImages(inputs, PRINT),
    walk,
    ['   declare', EXACT_ARITHMETIC, '   begin null;', truths, '   end;'],
    test || [],
    blocks,
  ];
}

/** The shrunk failure of a generated test, or else its first sample. The run is repeated to find it. */
export async function exportPropertyCase(
  settings: PropertySettings,
  run: TestRun,
  words: string[],
): Promise<ExportedCase> {
  const label = words.join(' ');
  const report = await checkModel(settings, run, label);
  const {
    model,
    findings: [finding],
  } = report;
  const trial = finding?.trial ?? report.example;
  if (!trial) {
    const { partitions = 0, edges = 0 } = run.findings.counts;
    const others = edges > 0 ? `, "edge" and a number from 1 to ${edges},` : '';
    throw new TestError(
      finding?.fault.problem ??
        `There is no case "${label}". Give a partition's number from 1 to ${partitions}${others} or "logic" for a value in no partition.`,
    );
  }
  const heading =
    finding?.fault.problem ?? `A sample of ${descriptionName(trial.wanted ?? '', model.properties)}, which passes`;
  const wanted = trial.wanted ?? '0'.repeat(model.properties.length);
  return {
    description: [heading, ...(finding?.values ?? [])].join('\n  '),
    main: standAloneMain(run, settings, {
      context: ['with Arbitrary.Choices;', model.derived?.context ?? []],
      declarations: [
        model.derived?.declarations ?? [],
        subtypeDeclarations(model.inputs),
        `   Nx_Wanted : constant String := "${wanted}";`,
        SHARED_DECLARATIONS,
      ],
      statements: statementsOf(model, trial, looksLikeFunction(run, settings.declare, settings.run ?? '')),
    }),
  };
}
