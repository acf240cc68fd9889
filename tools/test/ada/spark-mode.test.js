import fc from 'fast-check';
import { sparkClaimOf } from '#src/ada/spark-mode.js';
import { inputOf } from '#src/files/input-file.js';

test('a unit is read alike however its SPARK_Mode is written, and whatever only looks like one', () => {
  const unit = fc.record({
    value: fc.constantFrom('', 'On', 'OFF'),
    place: fc.constantFrom('before', 'aspect', 'inside', 'nested'),
    generic: fc.boolean(),
    noise: fc.constantFrom('', '-- pragma SPARK_Mode (Off); generic\r\n', 'pragma Comment ("SPARK_Mode"); with Q;'),
  });
  fc.assert(
    fc.property(unit, ({ value, place, generic, noise }) => {
      const pragma = `pragma Spark_Mode${value && ` (${value})`};`;
      const aspect = `with SPARK_Mode${value && ` => ${value}`}`;
      const at = (where, text) => (place === where ? text : '');
      const source = `${noise} ${at('before', pragma)} ${generic ? 'generic type T is private;' : ''}
        package P ${at('aspect', aspect)} is ${at('inside', pragma)} procedure X ${at('nested', aspect)}; end P;`;
      expect(sparkClaimOf(inputOf(source))).toEqual({
        mode: value === 'OFF' ? 'off' : 'on',
        isOutermost: place !== 'nested',
        isTemplate: generic,
      });
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a renaming has nothing of its own to prove', () => {
  expect(sparkClaimOf(inputOf('pragma SPARK_Mode; with Q; package P renames Q;')).isTemplate).toBe(true);
});
