import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFile } from '../testing/scratch.ts';
import { print, printJson, tell } from './terminal.ts';
import { commandsIn } from './testing/commands.ts';

/** Clear, hide, retitle, return, CSI and OSC as one byte, and right to left. */
const CONTROLS = 'x\u001B[2J\u001B[8m\u001B]0;t\u0007\ry\u009B1m\u009D\u202E\u2066\u007F';
const STEERS = /(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/u;

test('whatever a command prints, only styles reach the terminal, and JSON keeps its value', () => {
  const written: unknown[] = [];
  for (const stream of [process.stdout, process.stderr]) {
    const spy = vi.spyOn(stream, 'write').mockImplementation((text) => written.push(text) > 0);
    onTestFinished(() => spy.mockRestore());
  }
  printJson({ [CONTROLS]: CONTROLS });
  print(CONTROLS);
  tell(CONTROLS);
  expect(written.join()).not.toMatch(STEERS);
  expect(JSON.parse(String(written[0]))).toEqual({ [CONTROLS]: CONTROLS });
  print('\u001B[31mfailed\u001B[39m');
  expect(written.at(-1)).toBe('\u001B[31mfailed\u001B[39m\n');
});

test('a file with controls in every field and a damaged line is imported, with status 2', async () => {
  const call = { id: CONTROLS, function: { name: CONTROLS, arguments: CONTROLS } };
  const messages = [
    { role: 'user', content: CONTROLS },
    { role: 'assistant', tool_calls: [call] },
    { role: 'tool', tool_call_id: CONTROLS, content: CONTROLS },
    { role: 'assistant', content: CONTROLS },
  ];
  const file = scratchFile('log', `${JSON.stringify({ model: CONTROLS, messages })}\n{"cut": "o\n`);
  const { run } = commandsIn();
  const imported = await run('import', file, '--json');
  expect(imported).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('line 2: not valid'),
  });
  const [{ id, answer }] = JSON.parse(imported.stdout).traces;
  expect(answer).toBe(CONTROLS);
  const shown = await run('show', id);
  expect(shown.stdout).toContain('\\u001b[2J');
  expect(imported.stdout + imported.stderr + shown.stdout).not.toMatch(STEERS);
});
