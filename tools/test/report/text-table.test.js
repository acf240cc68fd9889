import { textTable } from '#src/report/text-table.js';

test('a column is as wide as its widest cell, and no line ends in a blank', () => {
  const rows = [
    ['File', 'Lines', 'Note'],
    ['long.adb', '7', ''],
    ['a', '1000000'],
  ];
  expect(textTable(rows, (column) => column === 1)).toEqual([
    'File        Lines  Note',
    'long.adb        7',
    'a         1000000',
  ]);
});
