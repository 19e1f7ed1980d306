import { join } from 'node:path';
import { expect, test } from 'vitest';
import { weatherIn } from '../agent/testing/run-agent.ts';
import { isPosix } from '../testing/platform.ts';
import { scratchFolder } from '../testing/scratch.ts';
import { commandsIn, EXAMPLE_AGENT, scriptedAgent } from './testing/commands.ts';

test('run, ls, show, export and import agree, in another data folder too', async () => {
  const { model, agent } = await scriptedAgent([{ calls: [weatherIn('Tokyo')] }, 'Yes, take one.']);
  const here = commandsIn();
  const report = await here.json('run', agent, 'An umbrella?');
  expect(report).toMatchObject({
    title: 'An umbrella?',
    status: 'ok',
    answer: 'Yes, take one.',
    modelCalls: 2,
    toolCalls: [
      {
        name: 'get_weather',
        arguments: { city: 'Tokyo' },
        result: expect.stringContaining('Tokyo'),
        status: 'ok',
      },
    ],
    findings: [],
  });
  expect(await here.json('ls', '--search', 'tokyo')).toMatchObject([
    { id: report.id, title: 'An umbrella?', status: 'ok' },
  ]);
  expect(await here.json('show', report.id.slice(0, 4))).toEqual(report);
  expect((await here.run('show', report.id)).stdout).toMatch(
    /tool +get_weather\(Tokyo\)[^]*Yes, take one\.\n$/,
  );

  const file = join(scratchFolder(), 'a trace.loopscope');
  expect((await here.run('export', report.id, '-o', file)).status).toBe(0);
  const home = scratchFolder();
  const there = commandsIn(home);
  const imported = await there.run('import', 'missing.loopscope', file, '--json');
  expect(imported).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('missing.loopscope'),
  });
  expect(JSON.parse(imported.stdout).traces).toEqual([report]);
  expect(await there.run('export', report.id, '-o', join(home, 'loopscope.db'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Loopscope's database"),
  });
  expect((await there.run('reindex')).stderr).toBe('Rebuilt 1 trace.\n');
  expect((await there.run('show', report.id, '--request', '2')).stdout).toBe(
    model.requests[1]?.raw,
  );
  expect(await there.run('show', report.id, '--request', '3')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('has 2 model calls'),
  });
});

test('the example agent runs with no key, in the format asked for', async () => {
  expect(
    await commandsIn().json(
      'run',
      EXAMPLE_AGENT,
      'What is the weather in Oslo?',
      '--format',
      'react',
    ),
  ).toMatchObject({
    status: 'ok',
    format: 'react',
    model: 'builtin (not a language model)',
    toolCalls: [{ name: 'get_weather', status: 'ok' }],
  });
});

test.each([
  [[], ['ok', 'denied']],
  [
    ['--approve', 'all'],
    ['ok', 'ok'],
  ],
  [
    ['--approve', 'none'],
    ['denied', 'denied'],
  ],
])('without a terminal, %j gives %j', async (flags, statuses) => {
  const { agent } = await scriptedAgent([
    { calls: [weatherIn('Oslo'), { name: 'delete_notes' }] },
    'Done.',
  ]);
  const { toolCalls } = await commandsIn().json('run', agent, 'Go', ...flags);
  expect(toolCalls).toMatchObject(statuses.map((status) => ({ status })));
});

test('a run that fails exits with 1, and still reports', async () => {
  const { agent } = await scriptedAgent([{ status: 401, text: 'Wrong key' }], {});
  const { status, stdout } = await commandsIn().run('run', agent, 'Go', '--json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    status: 'error',
    findings: [{ message: expect.stringContaining('Wrong key') }],
  });
});

test.each([
  [['run', 'missing.json', 'Go'], 'Cannot read missing.json'],
  [['run', EXAMPLE_AGENT, ' '], 'The prompt is empty'],
  [['run', EXAMPLE_AGENT, 'Go', '--format', 'xml'], 'tools, react, structured'],
  [['ls', '--limit', 'many'], 'whole number'],
  [['show', 'abc', '--json'], 'No trace has an id that starts with "abc"'],
  [['lss'], '"lss" is neither a command nor a file'],
])('%j exits with 2, naming the cause', async (args, cause) => {
  const { status, stdout, stderr } = await commandsIn().run(...args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('control characters in a trace stay text in the terminal', async () => {
  const { agent } = await scriptedAgent(['Now \u001b[2Jgone'], {});
  const commands = commandsIn();
  const outputs = [
    await commands.run('run', agent, 'Title \u001b]0;x\u0007'),
    await commands.run('ls', '--search', 'now'),
  ];
  expect(outputs[0]?.stdout).toBe('Now \\u001b[2Jgone\n');
  expect(outputs.flatMap(({ stdout, stderr }) => [stdout, stderr]).join()).not.toContain('\u001b');
});

test.each([
  ['SIGKILL', 'interrupted'],
  ['SIGINT', 'cancelled'],
] as const)(
  'after %s the trace opens as %s, with all that had been shown',
  async (signal, status) => {
    const { agent, model } = await scriptedAgent([
      { calls: [weatherIn('Tokyo')] },
      { stall: true },
    ]);
    const commands = commandsIn();
    const running = commands.start('run', agent, 'Go');
    await expect
      .poll(() => model.requests.length === 2 && running.output.stderr)
      .toContain('get_weather(Tokyo)');
    const [{ id, status: statusBefore }] = await commands.json('ls');
    expect(statusBefore).toBe('running');
    running.child.kill(signal);
    await running.ended;

    expect(await commands.json('show', id)).toMatchObject({
      // On Windows, every signal from another process ends this one at once.
      status: isPosix ? status : 'interrupted',
      answer: null,
      modelCalls: 2,
      toolCalls: [{ status: 'ok' }],
    });
    expect((await commands.run('show', id, '--request', '2')).stdout).toBe(model.requests[1]?.raw);
  },
);

test('serve prints one line when it is ready, and a second serve points at the first', async () => {
  const commands = commandsIn();
  const serving = commands.start('serve', '--port', '0', '--no-open', '--json');
  await expect.poll(() => serving.output.stdout).toMatch(/^\{.*\}\n$/);
  const { url, origin, token } = JSON.parse(serving.output.stdout);
  expect(url).toBe(`${origin}/#token=${token}`);
  expect(
    (await fetch(`${origin}/api/health`, { headers: { authorization: `Bearer ${token}` } })).status,
  ).toBe(200);
  expect(await commands.json('serve', '--no-open')).toEqual({ url, origin, token });
  serving.child.kill('SIGTERM');
  expect((await serving.ended).status).toBe(isPosix ? 0 : null);
});
