import { closest } from 'fastest-levenshtein';
import { tokenize } from '../../../ada/tokens.js';
import { TestError } from '../../../errors.js';
import type { UserCode } from '../../../harness/code.js';
import { inputFromField, type Input } from '../../../harness/inputs/input.js';
import { locateKey, type TestYaml } from '../../../suite/test-yaml.js';
import type { KeyPath } from '../../../suite/validate.js';
import { all } from '../logic/formula.js';
import { BadSyntax, parseContract, parseFormula, type Names } from '../logic/syntax.js';
import type { ModelSettings, PropertySettings } from '../settings.js';
import type { Model, Morphism, Property, Rule } from './model.js';
import { scopeWithin, TOP_SCOPE, type ModelScope } from './scope.js';

const MAX_PROPERTIES = 1000;
const MAX_MORPHISMS = 10_000;
/** Each embedding whose `at` names an input twice doubles the text. */
const MAX_TEXT = 50_000;

const inputsOf = ({ input }: ModelSettings, key: KeyPath): Input[] =>
  Object.entries(input).map(([name, field]) => inputFromField(name, field, [...key, 'input', name]));

class ModelReader {
  private readonly inputs: Input[];
  private readonly properties: Property[] = [];
  private readonly rules: Rule[] = [];
  private readonly actions: UserCode[] = [];
  private embeddings = 0;
  /** The input whose generator asks for a partition. */
  private asksWanted?: KeyPath;

  constructor(
    private readonly settings: PropertySettings,
    private readonly yaml: TestYaml,
  ) {
    this.inputs = inputsOf(settings, []);
  }

  read(): Model {
    const { settings, inputs, properties, rules, actions, locate } = this;
    if (inputs.length === 0) this.refuse(['input'], 'expected at least one input, such as {X: Integer}');
    if (settings.expect !== undefined && settings.run === undefined)
      this.refuse(['expect'], 'there is no "run" to expect it of');
    const { names, morphisms } = this.flatten(settings, TOP_SCOPE);
    if (morphisms.length > 0 && this.asksWanted) {
      this.refuse(
        this.asksWanted,
        'with morphisms, a generator makes a value of any partition, so it cannot name Wanted',
      );
    }
    const where = this.parse(parseFormula, settings.where, names, ['where']);
    const expect = this.parse(parseFormula, settings.expect ?? 'true', names, ['expect']);
    const run = settings.run === undefined ? undefined : { text: settings.run, key: ['run'] };
    const logic = all(rules.map(({ formula }) => formula));
    return { inputs, properties, rules, logic, where, expect, morphisms, actions, run, locate };
  }

  private readonly locate = (key: KeyPath): string => `${locateKey(this.yaml, key)}: ${key.join('.')}`;

  private refuse(key: KeyPath, problem: string): never {
    throw new TestError(`${this.locate(key)}: ${problem}.`);
  }

  private unknown(key: KeyPath, what: string, name: string, known: string[]): never {
    this.refuse(
      key,
      `there is no ${what} "${name}"${known.length > 0 ? ` (did you mean "${closest(name, known)}"?)` : ''}`,
    );
  }

  private parse<T>(parser: (text: string, names: Names) => T, text: string, names: Names, key: KeyPath): T {
    try {
      return parser(text, names);
    } catch (error) {
      if (error instanceof BadSyntax) this.refuse(key, error.message);
      throw error;
    }
  }

  private flatten(model: ModelSettings, scope: ModelScope): { names: Names; morphisms: Morphism[] } {
    const { prefix, key } = scope;
    const first = this.properties.length;
    const morphisms = Object.entries(model.embed).flatMap(([tag, embedding]) => this.embed(tag, embedding, scope));
    for (const [name, written] of Object.entries(model.properties)) {
      const predicate = { text: scope.expression(written), written, key: [...key, 'properties', name] };
      if (this.properties.some((other) => other.name === prefix + name))
        this.refuse(predicate.key, 'an embedded model has this name too');
      if (this.properties.push({ name: prefix + name, predicate }) > MAX_PROPERTIES) {
        this.refuse(predicate.key, `the model has more properties than the limit of ${MAX_PROPERTIES}`);
      }
    }
    const names = new Map(
      this.properties.slice(first).map(({ name }, index) => [name.slice(prefix.length), first + index]),
    );
    for (const [index, text] of [model.logic].flat().entries()) {
      const place = [...key, 'logic', ...(typeof model.logic === 'string' ? [] : [index])];
      const shown = prefix ? `${text} (under ${prefix.slice(0, -1)})` : text;
      this.rules.push({ formula: this.parse(parseFormula, text, names, place), text: shown, key: place });
    }
    for (const [name, { match, contract, apply }] of Object.entries(model.morphisms)) {
      const place = [...key, 'morphisms', name];
      if (morphisms.some((other) => other.name === prefix + name))
        this.refuse(place, 'an embedded model has this name too');
      const action = this.actions.push({ text: scope.statements(apply), written: apply, key: [...place, 'apply'] }) - 1;
      morphisms.push({
        name: prefix + name,
        key: place,
        match: this.parse(parseFormula, match, names, [...place, 'match']),
        stages: [{ contract: this.parse(parseContract, contract, names, [...place, 'contract']), action }],
      });
    }
    for (const input of inputsOf(model, key)) this.adoptGenerator(input, scope, names);
    return { names, morphisms: [...morphisms, ...this.products(model, scope, morphisms)] };
  }

  private embed(tag: string, embedding: ModelSettings['embed'][string], outer: ModelScope): Morphism[] {
    const { model: name, at, set } = embedding;
    const key = [...outer.key, 'embed', tag];
    const models = new Map(Object.entries(this.settings.models));
    const model = models.get(name) ?? this.unknown([...key, 'model'], 'model', name, [...models.keys()]);
    if (outer.within.includes(name)) this.refuse(key, `the model "${name}" embeds itself`);
    if (++this.embeddings > MAX_PROPERTIES)
      this.refuse(key, `more models are embedded than the limit of ${MAX_PROPERTIES}`);
    const inputs = inputsOf(model, []);
    const places = new Map(typeof at === 'string' ? [[inputs[0]?.name, at]] : Object.entries(at));
    if (places.size !== inputs.length || inputs.some((input) => !places.has(input.name))) {
      this.refuse([...key, 'at'], `expected a mapping with the keys ${inputs.map((input) => input.name).join(', ')}`);
    }
    if (set !== undefined && inputs.length > 1) this.refuse([...key, 'set'], 'only a model with one input can be set');
    const components = inputs.map((input) => ({
      name: input.name,
      type: input.type.text,
      at: places.get(input.name) ?? '',
    }));
    const bounded = (restate: ModelScope['expression']) => (text: string) =>
      text.length <= MAX_TEXT
        ? restate(text)
        : this.refuse(key, `its Ada text grows past the limit of ${MAX_TEXT} characters`);
    const above = { ...outer, expression: bounded(outer.expression), statements: bounded(outer.statements) };
    const scope = scopeWithin(above, tag, name, components, set);
    const { morphisms } = this.flatten(model, scope);
    return embedding.morphisms ? this.select(morphisms, embedding.morphisms, scope, [...key, 'morphisms']) : morphisms;
  }

  /** By name, or all those under a tag. */
  private select(morphisms: Morphism[], wanted: string[], { prefix }: ModelScope, key: KeyPath): Morphism[] {
    const chosen = wanted.flatMap((word) => {
      const found = morphisms.filter(({ name }) => `${name}.`.startsWith(`${prefix}${word}.`));
      return found.length > 0
        ? found
        : this.unknown(
            key,
            'morphism',
            word,
            morphisms.map(({ name }) => name.slice(prefix.length)),
          );
    });
    return [...new Set(chosen)];
  }

  private products({ products }: ModelSettings, scope: ModelScope, morphisms: Morphism[]): Morphism[] {
    const made = new Map<string, Morphism>();
    for (const [index, sides] of products.entries()) {
      const key = [...scope.key, 'products', index];
      const [firsts = [], seconds = []] = sides.map((side) => this.select(morphisms, [side].flat(), scope, key));
      if (made.size + firsts.length * seconds.length > MAX_MORPHISMS) {
        this.refuse(key, `the products make more morphisms than the limit of ${MAX_MORPHISMS}`);
      }
      for (const first of firsts) {
        for (const second of seconds) {
          const name = `${first.name} then ${second.name}`;
          made.set(name, {
            name,
            key,
            match: all([first.match, second.match]),
            stages: [...first.stages, ...second.stages],
          });
        }
      }
    }
    return [...made.values()];
  }

  /** A model's generator serves the test's input at which it is embedded, unless that has one of its own. */
  private adoptGenerator({ name, generator }: Input, scope: ModelScope, names: Names): void {
    const input = this.inputs.find(
      (candidate) => candidate.name.toLowerCase() === scope.expression(name).toLowerCase(),
    );
    if (!generator || !input || (input.generator && scope !== TOP_SCOPE && input.generator.key[0] === 'input')) return;
    const words = new Set(tokenize(generator.text).flatMap(({ kind, offset }) => (kind === 'word' ? [offset] : [])));
    const text = generator.text.replaceAll(
      /(?<![\w.])Wanted\.(\w+(?:\.\w+)*)/gi,
      (match, wanted: string, offset: number) => {
        if (!words.has(offset)) return match;
        // Ada is blind to case, so the property's name is read likewise.
        const index =
          names.get(wanted) ?? [...names].find(([known]) => known.toLowerCase() === wanted.toLowerCase())?.[1];
        if (index === undefined) this.unknown(generator.key, 'property', wanted, [...names.keys()]);
        this.asksWanted = generator.key;
        return `Nx_Wants (${index + 1})`;
      },
    );
    input.generator = { text: scope.expression(text), written: generator.text, key: generator.key };
  }
}

export function readModel(settings: PropertySettings, yaml: TestYaml): Model {
  return new ModelReader(settings, yaml).read();
}
