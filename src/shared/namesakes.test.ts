import { expect, test } from 'vitest';
import { distinctName } from './namesakes.ts';

test.each([
  [['/a/x.json'], ['W']],
  [
    ['/a/x.json', '/a/max.json'],
    ['W (x.json)', 'W (max.json)'],
  ],
  [
    ['/home/data/suites/x.json', '/projects/examples/x.json'],
    ['W (suites/x.json)', 'W (examples/x.json)'],
  ],
  [
    ['C:\\one\\t\\x.json', 'C:\\two\\t\\x.json'],
    ['W (one/t/x.json)', 'W (two/t/x.json)'],
  ],
  [
    ['/t/x.json', '/a/t/x.json'],
    ['W (/t/x.json)', 'W (a/t/x.json)'],
  ],
])('files of one name at %j are told apart', (paths, labels) => {
  const files = paths.map((path) => ({ name: 'W', path }));
  const all = [...files, { name: 'Other', path: '/b/x.json' }];
  expect(files.map((file) => distinctName(file, all))).toEqual(labels);
});
