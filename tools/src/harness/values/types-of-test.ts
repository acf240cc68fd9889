import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRuntimeUnit } from '../../ada/ali.js';
import { readLocalDeclarations } from '../../ada/package-spec.js';
import { Scopes, type Entity } from '../../ada/scopes.js';
import { sourceText, tokenize, type Token } from '../../ada/tokens.js';
import { namesIn } from '../../files/read.js';
import type { TestRun } from '../../steps/test-run.js';
import { gnat } from '../../toolchain/gnat.js';
import type { HarnessSettings } from '../needs.js';
import { stagedSources } from '../sources.js';
import { Types } from './description.js';

/** File names in the run-time library are shortened, but begin with the initials of the first two names. */
function predefinedSpec(folder: string, unit: string): Token[] | undefined {
  if (!isRuntimeUnit(unit)) return undefined;
  const [root = '', child] = unit.replace('.wide_wide_', '.z').split('.');
  const start = child === undefined ? root.slice(0, 8) : `${root.charAt(0)}-${child.charAt(0)}`;
  const head = new RegExp(`^(package|function|procedure) ${unit.replaceAll(/\W/g, '\\$&')}(?![\\w.])`, 'im');
  for (const name of namesIn(folder).filter((each) => each.startsWith(start) && each.endsWith('.ads'))) {
    const text = sourceText(readFileSync(join(folder, name)));
    if (head.test(text)) return tokenize(text);
  }
  return undefined;
}

/** The types that a test can name, and the scope of its own text: its `with` and `declare`. */
export async function typesOfTest(run: TestRun, settings: HarnessSettings): Promise<{ types: Types; main: Entity }> {
  const { configuration = '' } = (await run.setting.tools.require(gnat)).facts;
  const [, runtime = ''] = /for Runtime_Dir *\("Ada"\) use "([^"]+)"/.exec(configuration) ?? [];
  const specs = stagedSources(run).filter(({ name, isConfiguration }) => !isConfiguration && !name.endsWith('.adb'));
  const scopes = new Scopes(
    specs.map(({ tokens }) => tokens),
    (unit) => predefinedSpec(join(runtime, 'adainclude'), unit),
  );
  const declaration = readLocalDeclarations(tokenize(settings.declare));
  declaration.uses.push(...settings.with);
  return { types: new Types(scopes), main: { name: '', declaration } };
}

/** The context clauses for all that has been looked up so far, in a main that holds `names`. */
export function contextFor({ scopes }: Types, names: readonly string[]): string[] {
  const hasAccents = names.some((name) => /\P{ASCII}/u.test(name));
  return [...(hasAccents ? ['pragma Wide_Character_Encoding (UTF8);'] : []), ...scopes.context];
}
