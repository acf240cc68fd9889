import { lastPart } from '../../../ada/scopes.js';
import { codeText, linesOf, type Code } from '../../../harness/code.js';
import type { AdaType } from '../../../harness/values/description.js';
import { wishStatements } from '../../../harness/values/wishes.js';
import { inputsOf } from '../operations/callables.js';
import { sortOf } from '../operations/operation.js';
import type { HarnessTable } from './table.js';

/** One way to make a value of a sort: as some parameter's subtype and precondition ask. */
interface Recipe {
  type: AdaType;
  wishes: Code;
}

function recipesOf(table: HarnessTable, sort: string): Recipe[] {
  const recipes = table.callables.flatMap((callable) => {
    const { precondition, parameters } = callable;
    const later = parameters.map(({ name }) => name.toLowerCase());
    return inputsOf(callable)
      .filter(({ type }) => sortOf(type) === sort && table.isDerived(type))
      .map(({ name, type }): Recipe => {
        if (!precondition) return { type, wishes: [] };
        const wanted = { type, name, scope: precondition.scope, known: new Map(), later };
        return { type, wishes: wishStatements(table.described.scopes, wanted, precondition.text) };
      });
  });
  const keyOf = ({ type, wishes }: Recipe): string => lastPart(type.text) + codeText(linesOf(wishes));
  return [...new Map(recipes.map((recipe) => [keyOf(recipe), recipe])).values()];
}

/**
 * Statements that make a value for a parameter of `type`, and do `finish` with it. The recipes are those of the whole
 * sort, so that the same choices give the same value to every parameter, on both sides.
 */
export function recipeCode(table: HarnessTable, type: AdaType, finish: (made: AdaType, value: string) => string): Code {
  const own = table.types.filter((other) => other.root === type.root && table.isDerived(other));
  const recipes = recipesOf(table, sortOf(type));
  return [
    `declare Nx_W : Nx_V.Wishes; begin case Arbitrary.Int (1, ${recipes.length}) is`,
    recipes.map((recipe, index) => {
      const made = own.find(({ text }) => lastPart(text) === lastPart(recipe.type.text)) ?? own[0] ?? type;
      return [`when ${index + 1} =>`, recipe.wishes, finish(made, `${table.values.maker(made)} (Nx_W)`)];
    }),
    'when others => raise Arbitrary.Retry; end case; end;',
  ];
}
