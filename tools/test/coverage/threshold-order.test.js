import { readThresholds } from '#src/coverage/thresholds.js';

test.each(['statements:90,80', '80,statements:90'])('in %s, the named threshold wins', (text) => {
  expect(readThresholds(text, { backEnd: 'gnatcov', level: 'stmt+decision' })).toEqual({
    statements: 90,
    decisions: 80,
  });
});
