import { chmodSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isPosix } from '../testing/platform.ts';
import { scratchFile } from '../testing/scratch.ts';
import { writeTextFile } from './text-file.ts';

test.runIf(isPosix).each([0o666, 0o660, 0o600])('saving keeps the mode %i', async (mode) => {
  const path = scratchFile('team.suite.json', '{}');
  chmodSync(path, mode);
  await writeTextFile(path, '{ }');
  expect(statSync(path).mode & 0o777).toBe(mode);
});
