import fc from 'fast-check';
import { answerFrom, provedResults } from '#src/toolchain/gnatwhy3/answer.js';
import { readObligation } from '#src/toolchain/gnatwhy3/obligation.js';
import { readProofRequest } from '#src/toolchain/gnatwhy3/request.js';
import { moved, recordedTrees } from './support/recorded-trees.js';

const read = (text, fixed = ['Array__1']) =>
  readObligation(Buffer.from(text, 'latin1'), (name) => fixed.includes(name));
const digest = (text, fixed) => read(text, fixed).digest;

describe.each([14, 16])('the trees of gnatprove %i', (release) => {
  const { before, after, answer } = recordedTrees(release);
  const header = release === 14 ? 6 : 3;

  test('an edit changes the obligation of the edited subprogram alone, though it changes every tree', () => {
    const names = Object.keys(before);
    expect(names.filter((name) => before[name] === after[name])).toEqual([]);
    expect(names.filter((name) => digest(before[name]) !== digest(after[name]))).toEqual(['q__first']);
    expect(new Set(names.map((name) => digest(before[name]))).size).toBe(8);
  });

  test("a check's place in the obligation leads to today's check of the same kind and column", () => {
    const checks = (tree) =>
      read(tree).checkIds.map((id) =>
        new RegExp(`GP_Check:${id}:(\\w+:[\\w.]+):\\d+(:\\d+)`).exec(tree).slice(1).join(''),
      );
    expect(read(after.q__blk).checkIds).not.toEqual(read(before.q__blk).checkIds);
    expect(checks(after.q__blk)).toEqual(checks(before.q__blk));
  });

  test('a change to any value but a position, a comment or a number of a node changes the obligation', () => {
    const tree = JSON.parse(before.q__first);
    const places = [];
    const collect = (items) => {
      const isNode = /^W_/.test(items[0]);
      if (items[0] === 'W_COMMENT' || /\.ad[sb]$/.test(items[0])) return;
      items.forEach((item, index) => {
        const isComment = items[0] === 'W_THEORY_DECLARATION' && index === header + 4;
        if (Array.isArray(item)) collect(item);
        else if (!(isNode && index === 1) && !isComment && !/temp___|__projection|\d[:@']|:\.?\d/.test(item))
          places.push([items, index]);
      });
    };
    collect(tree.theory_declarations);
    const original = digest(before.q__first);
    const changes = fc.property(fc.constantFrom(...places), ([items, index]) => {
      const value = items[index];
      items[index] = { string: `${value}1`, number: value + 1, boolean: !value, object: [] }[typeof value];
      const changed = read(JSON.stringify(tree))?.digest;
      items[index] = value;
      expect(changed).not.toBe(original);
    });
    fc.assert(changes, { seed: 18, numRuns: 300 });
  });

  test('generated names may be swapped throughout, but neither merged nor swapped in one place', () => {
    const tree = before.q__mk;
    const original = digest(tree);
    const uses = [...tree.matchAll(/"(temp___\w*\d|t\d+[bs])(?=")/g)].map(([, name]) => name);
    const names = [...new Set(uses)].filter((name) => uses.indexOf(name) !== uses.lastIndexOf(name));
    const pairs = fc.uniqueArray(fc.constantFrom(...names), { minLength: 2, maxLength: 2 });
    const renaming = fc.property(pairs, ([a, b]) => {
      const everywhere = new RegExp(`\\b(${a}|${b})(?=(__ref|__content)?\\b)`, 'g');
      expect(digest(tree.replaceAll(everywhere, (name) => (name === a ? b : a)))).toBe(original);
      expect(digest(tree.replaceAll(everywhere, a))).not.toBe(original);
      expect(digest(tree.replace(`"${a}"`, `"${b}"`))).not.toBe(original);
    });
    fc.assert(renaming, { seed: 18, numRuns: 8 });
  });

  test("a type's reference follows the type, and a name of a theory keeps its spelling", () => {
    const tree = before.q__mk;
    expect(digest(tree.replace(/"t\d+b__ref"/, '"t99b__ref"'))).not.toBe(digest(tree));
    const other = tree.replaceAll('"Array__1"', '"Array__2"');
    expect(digest(other, ['Array__1', 'Array__2'])).not.toBe(digest(tree, ['Array__1', 'Array__2']));
  });

  test('the kind of a check counts, and so does which goals belong to one check', () => {
    const tree = before.q__first;
    expect(digest(tree.replace('VC_POSTCONDITION', 'VC_DEAD_CODE'))).not.toBe(digest(tree));
    expect(digest(tree.replace('GP_Check:1:', 'GP_Check:0:'))).not.toBe(digest(tree));
    expect(digest(tree.replace('"GP_Check:1:', '"GP_Already_Proved","GP_Check:1:'))).not.toBe(digest(tree));
  });

  test.each([
    ['a new kind of node', (tree) => tree.replace('W_CALL', 'W_APPLY')],
    ['a node with another field', (tree) => tree.replace('"2147483647"]', '"2147483647",null]')],
    ['a position in another form', (tree) => tree.replace(/\["q.adb", ?\d+/, '$&,3')],
    ['more beside the theories', (tree) => tree.replace('{', '{"options":[],')],
    ['an integer that cannot be held exactly', (tree) => tree.replace('"2147483647"', '9007199254740993')],
    ['half a file', (tree) => tree.slice(0, 5000)],
  ])('%s is no obligation', (_, change) => {
    expect(read(change(before.q__first))).toBeUndefined();
  });

  test("an answer is given again with today's numbers, and times as reals", () => {
    const proved = provedResults(answer, read(before.q__first).checkIds);
    const again = answerFrom(proved, read(moved(before.q__first, 9)).checkIds, 77);
    const results = JSON.parse(answer).results.map((result) => ({ ...result, id: result.id + 9 }));
    expect(JSON.parse(again)).toEqual({ entity: 77, results });
    expect(again).not.toMatch(/time":\d+[,}]/);
  });

  test.each([
    ['an unproved check', (text) => text.replace(/"result": ?true/, '"result":false')],
    ['a warning', (text) => text.replace('{', '{"warnings":["w"],')],
    ['an error', (text) => text.replace('{', '{"error":"e",')],
    ["another tree's check", (text) => text.replace(/"id": ?2/, '"id":40')],
    ['more text', (text) => `${text}Killed`],
    ['no text', () => ''],
  ])('an answer with %s is not kept', (_, change) => {
    expect(provedResults(change(answer), read(before.q__first).checkIds)).toBeUndefined();
  });
});

test('a switch that depends on positions, or is not known, makes no request', () => {
  const request = (...more) => readProofRequest(['gnatwhy3', ...more, '--entity', '7', '/o/p__f.gnat-json'], '/o');
  expect(request('--steps', '5', '-j', '8', '--socket', '/s', '--replay', '--proof-dir', '/p')).toMatchObject({
    entity: 7,
    switches: ['--steps', '5', '--replay'],
    sessionFolder: '/p/sessions/p__f',
  });
  expect(request().sessionFolder).toBe('/o/p__f');
  for (const more of [['--limit-line', 'p.adb:3'], ['--limit-region', 'p.adb:1:2'], ['--debug-save-vcs'], ['--new']])
    expect(request(...more)).toBeUndefined();
});
