import { subset } from 'semver';
import { expect, test } from 'vitest';
import lockfile from '../../package-lock.json' with { type: 'json' };
import { isSupportedNode, supportedNodes } from './node-version.js';

test.each([
  ['18.20.8', false],
  ['20.20.2', false],
  ['22.22.1', false],
  ['22.22.2', true],
  ['22.23.0', true],
  ['23.11.0', false],
  ['24.9.0', false],
  ['v24.15.0\n', true],
  ['25.9.0', false],
  ['26.0.0', true],
  ['30.1.0', true],
  ['', false],
])('Node %j is supported: %s', (version, expected) => {
  expect(isSupportedNode(version)).toBe(expected);
});

test('every locked package runs on every Node that the launcher accepts', () => {
  const stricter = Object.entries(lockfile.packages)
    .filter(([, locked]) => !subset(supportedNodes, locked.engines?.node ?? '*'))
    .map(([path]) => path);
  expect(stricter).toEqual([]);
});
