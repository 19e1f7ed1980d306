import { cpSync, readFileSync } from 'node:fs';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { createProgram } from '../../src/main/cli/program.ts';
import { commandsIn, scriptedAgent } from '../../src/main/cli/testing/commands.ts';
import { parseCommandLine } from '../../src/main/cli/testing/parse-command-line.ts';
import { installPath } from '../../src/main/install-paths.ts';
import { scratchFolder } from '../../src/main/testing/scratch.ts';
import { PAGES } from './testing/pages.ts';

/** They run until stopped, or need the reader's own agent, server or files. Each has its own tests. */
const ONLY_PARSED =
  /^(?:serve|record|tap|import-servers|import (?:~|-)|run library|suggest .*--writer|export .*--to )|--edits edits\.json/;

const commands = PAGES.flatMap(({ path, shellLines }) =>
  shellLines.flatMap((line) => {
    const [, text, comment = ''] = /(?:^|\| )loopscope (.*?)(?: +# (.*))?$/.exec(line) ?? [];
    const status = Number(/exits with (\d)/.exec(comment)?.[1] ?? 0);
    return text === undefined ? [] : [{ path, text, status }];
  }),
);

test.each(commands)('$path: loopscope $text is accepted', ({ text }) => {
  expect(parseCommandLine(split(text))).toBe(split(text)[0]);
});

test('the page of commands has each of them', () => {
  const program = createProgram();
  const page = readFileSync(installPath('docs', 'commands.md'), 'utf8');
  const names = program
    .createHelp()
    .visibleCommands(program)
    .map((command) => command.name());
  expect(names.filter((name) => !new RegExp(`\`(?:loopscope )?${name}[ \`]`).test(page))).toEqual(
    [],
  );
});

test('every npm script that a page names exists', () => {
  const named = PAGES.flatMap(({ prose, shellLines }) =>
    [...[prose, ...shellLines].join('\n').matchAll(/npm run ([\w:-]+)/g)].map(([, name]) => name),
  );
  expect(named).toContain('bench');
  expect(named.filter((name = '') => !Object.hasOwn(manifest.scripts, name))).toEqual([]);
});

/** The traces that the pages call `3fa8`, `9c1e` and `5d2b`, and the first one's file. */
async function exampleTraces(home: string, folder: string): Promise<Map<string, string>> {
  const { json, run } = commandsIn(home);
  const wrong = await json(
    'run',
    `${folder}/weather.agent.json`,
    'Should I bring an umbrella in Tokyo?',
  );
  const { agent } = await scriptedAgent([{ status: 400, body: '{}' }, 'Hello.'], {});
  const [fixed, failed] = await Promise.all([
    json('fork', wrong.id, '--call', '1', '--edits', `${folder}/weather.edits.json`),
    json('run', agent, 'Hello'),
    run('export', wrong.id, '-o', `${folder}/umbrella.loopscope`),
  ]);
  return new Map([
    ['3fa8', wrong.id],
    ['9c1e', fixed.id],
    ['5d2b', failed.id],
  ]);
}

test('the documented commands run on the examples, with the status that the page gives', async () => {
  const [home, folder] = [scratchFolder(), scratchFolder()];
  cpSync(installPath('resources', 'examples'), folder, { recursive: true });
  const ids = await exampleTraces(home, folder);
  const runnable = new Map(
    commands.filter(({ text }) => !ONLY_PARSED.test(text)).map((each) => [each.text, each]),
  );
  expect(runnable.size).toBeGreaterThan(15);
  const { run } = commandsIn(home, folder);
  for (const { path, text, status } of runnable.values()) {
    const ended = await run(...split(text).map((word) => ids.get(word) ?? word));
    expect.soft(ended.status, `${path}: loopscope ${text}\n${ended.stderr}`).toBe(status);
  }
}, 300_000);
