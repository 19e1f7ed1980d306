import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinCommand, splitCommand } from './command-line.ts';

test.each([
  ['npx  -y @scope/server "/my files"', ['npx', '-y', '@scope/server', '/my files']],
  ['node my\\ server.js ${TOKEN} $HOME; x', ['node', 'my server.js', '${TOKEN}', '$HOME;', 'x']],
  [
    '"C:\\Program Files\\n.exe" \\\\host\\t C:\\',
    ['C:\\Program Files\\n.exe', '\\\\host\\t', 'C:\\'],
  ],
  ['docker run \\   -i \\ image', ['docker', 'run', '-i', 'image']],
  ['node "server.js', null],
])('splits %s', (line, words) => {
  expect(splitCommand(line)).toEqual(words);
});

test('any arguments survive being shown as one line', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'a \\"\'${}é'), maxLength: 6 });
  const property = fc.property(fc.array(word), (words) => {
    expect(splitCommand(joinCommand(words))).toEqual(words);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});
