import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { packLaunch, readLaunch, unpackLaunch } from './launch.ts';

const folder = resolve('/work');
const at = (name: string) => resolve(folder, name);

test('files come as paths or URLs, among flags and the folder of the app', () => {
  const url = pathToFileURL(at('mon café #1.loopscope')).href;
  const args = ['.', '--no-sandbox', '-psn_0_1', 'a b.json', url, '--imported=c', '--trace-id=7'];
  const launch = readLaunch(args, folder, folder);
  expect(launch).toEqual({
    files: [at('a b.json'), at('mon café #1.loopscope')],
    imported: [at('c')],
    traceId: '7',
  });
  expect(unpackLaunch(packLaunch(launch))).toEqual(launch);
});

test('what another version hands over is ignored', () => {
  expect([null, [], ['7'], {}].map(unpackLaunch)).toEqual(Array(4).fill(undefined));
});
