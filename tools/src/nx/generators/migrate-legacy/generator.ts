import { join, relative } from 'node:path';
import { logger, type Tree } from '@nx/devkit';
import { Lexer, stringify } from 'yaml';
import { generateProject } from '../../../projects/default-project.js';
import { shellLine } from '../../../process/quote.js';
import { discoverTests, LEGACY_DRIVER } from '../../../suite/discover.js';
import { readLegacyCall, type LegacyCall } from '../../../suite/legacy.js';
import { loadWorkspace } from '../../../suite/workspace.js';
import type { GeneratorModule } from '../generator-module.js';
import { asProofTest, obstacles } from '../../../adopt/translate-legacy.js';

export const description = 'Turns the declarative legacy tests (prove_all:) into tests with "driver: proof".';
export const properties: GeneratorModule['properties'] = {};

/** The support library makes up a project for a test that has none, with SPARK_Mode and Ravenscar on. */
function writeImplicitProject(tree: Tree, folder: string, { args }: LegacyCall): void {
  if (args.project !== undefined || tree.exists(join(folder, 'test.gpr'))) return;
  const pragmas = join(folder, 'test.adc');
  if (!tree.exists(pragmas)) {
    tree.write(
      pragmas,
      'pragma SPARK_Mode (On);\npragma Profile (Ravenscar);\npragma Partition_Elaboration_Policy (Sequential);\n',
    );
  }
  const project = generateProject({ name: 'Test', proofFolder: 'proof' }, args.sparklib ? ['sparklib'] : []);
  tree.write(
    join(folder, 'test.gpr'),
    project.replace('   end Compiler;', '      for Local_Configuration_Pragmas use "test.adc";\n$&'),
  );
}

export default function migrateLegacy(tree: Tree): void {
  const workspace = loadWorkspace(tree.root);
  const migrated: string[] = [];
  for (const test of discoverTests(workspace).filter(({ driver }) => driver === LEGACY_DRIVER)) {
    const folder = relative(workspace.root, test.folder);
    const call = readLegacyCall(test.yaml.source);
    const kept = tree.exists(join(folder, 'test.py')) ? ['test.py'] : obstacles(call);
    if (kept.length > 0) {
      logger.warn(`${test.path} stays a legacy test: ${kept.join(', ')} cannot be translated.`);
      continue;
    }
    const comments = [...new Lexer().lex(test.yaml.source)].filter((token) => token.startsWith('#'));
    tree.write(join(folder, 'test.yaml'), [...comments, stringify(asProofTest(call))].join('\n'));
    writeImplicitProject(tree, folder, call);
    migrated.push(test.path);
  }
  if (migrated.length > 0) {
    logger.info(
      `The proof driver reports less than legacy tests did. Rewrite these baselines, and review them:\n  npx run-tests --disc=large --rewrite ${shellLine(migrated)}`,
    );
  }
}
