import { expect, test } from 'vitest';
import { COMMAND_IDS, COMMANDS } from './catalogue.ts';
import { chordOf } from './chords.ts';
import { bestMatches } from './matching.ts';
import { applies, bind, runCommand } from './registry.ts';

const press = (key: string, held: string[] = []) =>
  chordOf({
    key,
    ctrlKey: held.includes('Ctrl'),
    metaKey: held.includes('Meta'),
    altKey: held.includes('Alt'),
    shiftKey: held.includes('Shift'),
  });

test('a key is read the same with Caps Lock, and on a layout where a digit needs Shift', () => {
  expect([press('w'), press('W'), press('1', ['Shift']), press(' ')]).toEqual([
    'W',
    'W',
    '1',
    'Space',
  ]);
  expect([press('P', ['Ctrl', 'Shift']), press('p', ['Meta', 'Shift'])]).toEqual([
    'Mod+Shift+P',
    'Mod+Shift+P',
  ]);
});

test('every chord in the catalogue can be pressed', () => {
  const chords = COMMAND_IDS.flatMap((id) =>
    [COMMANDS[id].keys ?? [], COMMANDS[id].macKeys ?? []].flat(),
  );
  const pressed = chords.map((chord) => {
    const held = chord.replace('Mod', 'Ctrl').replace('Space', ' ').split('+');
    return press(held.at(-1) ?? '', held);
  });
  expect(pressed).toEqual(chords);
});

test('the latest binding of a command runs, and with none it does not apply', () => {
  const ran: string[] = [];
  const unbinds = ['page', 'pane'].map((name) =>
    bind({ ids: ['app.search'], run: () => ran.push(name) }),
  );
  for (const unbind of unbinds.toReversed()) {
    runCommand('app.search');
    unbind();
  }
  expect([ran, applies('app.search'), runCommand('app.search')]).toEqual([
    ['pane', 'page'],
    false,
    false,
  ]);
});

test('the palette puts a whole title first, then its start, its middle and the details', () => {
  const entries = [
    { title: 'get_weather', detail: 'Tools of example' },
    { title: 'List the tools' },
    { title: 'Agents' },
    { title: 'Tools and more' },
    { title: 'Tools' },
  ];
  expect(bestMatches(entries, ' TOOLS ')).toEqual([4, 3, 1, 0].map((index) => entries[index]));
  expect(bestMatches(entries, 'example weather')).toEqual([entries[0]]);
});
