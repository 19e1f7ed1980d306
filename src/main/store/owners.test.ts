import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../testing/scratch.ts';
import { Owners } from './owners.ts';

test('old lock files are swept, but never that of a process which lives', () => {
  const home = scratchFolder();
  const folder = join(home, 'locks');
  const [first, second] = [new Owners(home), new Owners(home)];
  const living = first.self();
  for (const name of ['left-by-a-kill', 'about-to-lock']) writeFileSync(join(folder, name), '');
  for (const name of ['left-by-a-kill', living]) utimesSync(join(folder, name), 0, 0);

  const own = second.self();
  expect(readdirSync(folder).toSorted()).toEqual([living, own, 'about-to-lock'].toSorted());
  expect(second.isAlive(living)).toBe(true);
  first.close();
  expect(second.isAlive(living)).toBe(false);
  second.close();
});
