import { execFileSync } from 'node:child_process';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { entryPath } from '../install-paths.ts';
import { scratchFolder } from '../testing/scratch.ts';
import { createProgram } from './program.ts';
import { commandsIn } from './testing/commands.ts';
import { parseCommandLine } from './testing/parse-command-line.ts';

const program = createProgram();
const listed = program.createHelp().visibleCommands(program);
const commands = program.commands.filter((command) => listed.includes(command));

test.each([program, ...commands].map((command) => [command.name(), command] as const))(
  'the help of %s has an example that the command accepts',
  (name, command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => void (help += text) }).outputHelp();
    const example = /\nExample:\n {2}loopscope (.+)/.exec(help)?.[1] ?? '';
    expect(example).not.toBe('');
    expect(parseCommandLine(split(example))).toBe(name);
    for (const option of command.options) expect(option.description).not.toBe('');
  },
);

test('a mistyped command is named, with the one that was meant', async () => {
  const { status, stderr } = await commandsIn().run('docter');
  expect(stderr).toBe(
    'loopscope: "docter" is neither a command nor a file. Did you mean "loopscope doctor"?\n',
  );
  expect(status).toBe(2);
});

// The pseudo-terminal comes from util-linux's `script`, whose options other systems do not share.
test.runIf(process.platform === 'linux')('a terminal gets colour, unless NO_COLOR is set', () => {
  const doctorWith = (settings: object) =>
    execFileSync('script', ['-qec', '"$NODE" "$CLI" doctor', '/dev/null'], {
      encoding: 'utf8',
      env: {
        PATH: process.env.PATH,
        TERM: 'xterm-256color',
        NODE: process.execPath,
        CLI: entryPath('cli'),
        LOOPSCOPE_HOME: scratchFolder(),
        ...settings,
      },
    });
  const green = '\u001B[32m';
  expect(doctorWith({})).toContain(`${green}✓`);
  const plain = doctorWith({ NO_COLOR: '1' });
  expect(plain).toContain('✓ Node');
  expect(plain).not.toContain(green);
});
