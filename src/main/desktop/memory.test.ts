import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../testing/scratch.ts';
import { centredIn, keptWithin } from './bounds.ts';
import { Memory } from './memory.ts';

test('a damaged file or field loses only itself', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'state.json'), '{"bounds":');
  new Memory(folder).keep({ isMaximized: true });
  expect(new Memory(folder).now).toMatchObject({ bounds: null, isMaximized: true });

  writeFileSync(join(folder, 'state.json'), '{"bounds":{"x":"left"},"recentFiles":["a"]}');
  expect(new Memory(folder).now).toMatchObject({ bounds: null, recentFiles: ['a'] });
});

test('a window from a display that is gone, or was larger, comes into view', () => {
  const laptop = { x: 0, y: 25, width: 1280, height: 695 };
  const size = { width: 800, height: 600 };
  expect(keptWithin({ x: 40, y: 50, ...size }, laptop)).toEqual({ x: 40, y: 50, ...size });
  expect(keptWithin({ x: 3000, y: -900, ...size }, laptop)).toEqual({ x: 480, y: 25, ...size });
  expect(keptWithin({ x: -2560, y: 0, width: 2560, height: 1440 }, laptop)).toEqual(laptop);
  expect(centredIn({ width: 1440, height: 900 }, laptop)).toEqual(laptop);
});
