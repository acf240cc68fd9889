import { aspectsOf } from '../ada/aspects.js';
import { readUnitSpec, type Declaration } from '../ada/package-spec.js';
import { sourceText, tokenize } from '../ada/tokens.js';
import type { InputFile } from '../files/input-file.js';
import type { Omission } from './first-test.js';
import type { FoundProject } from './survey.js';

function hasContracts(declaration: Declaration): boolean {
  const isContract = (aspect: string): boolean => /^(pre|post|contract_cases)\b/.test(aspect);
  return [...aspectsOf(declaration).keys()].some(isContract) || declaration.members.some(hasContracts);
}

function packageIn({ bytes }: InputFile): Declaration[] {
  const { declaration } = readUnitSpec(tokenize(sourceText(bytes)));
  return declaration?.kind === 'package' && !declaration.formals ? [declaration] : [];
}

/** Such a test is offered and not written, because it calls the code with arguments that nobody has chosen. */
export function contractOffers(libraries: readonly FoundProject[]): Omission[] {
  return libraries
    .flatMap(({ units }) => units.flatMap(({ files }) => [...files.values()].slice(0, 1)))
    .flatMap(packageIn)
    .filter(hasContracts)
    .map(({ name }) => ({
      subject: `a test of the contracts of ${name}`,
      reason: 'it makes up its own inputs',
      next: `Add it with "npx nx g nx-ada:test contract/${name.toLowerCase()} --driver=contract --subject=${name}".`,
    }));
}
