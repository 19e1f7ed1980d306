import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { eventsOfType } from '../../shared/trace/event.ts';
import { isRunning } from '../children/testing/processes.ts';
import { commandsIn } from '../cli/testing/commands.ts';
import { entryPath } from '../install-paths.ts';
import { isPosix } from '../testing/platform.ts';
import { bytesUnder, scratchFile, scratchFolder, scratchStore } from '../testing/scratch.ts';
import { exampleServer } from '../tools/testing/servers.ts';
import { startStdioTap } from './stdio-tap.ts';
import { officialClient, tapSettings, tracesIn } from './testing/open-tap.ts';

const PATIENCE = { timeout: 20_000 };
const SECRET = 'hunter2-of-the-server';

const withShell = test.runIf(isPosix);

async function tapShell(script: string, input: Buffer, settings = tapSettings()) {
  const [output, errors] = [new PassThrough(), new PassThrough()];
  const received = Promise.all([buffer(output), buffer(errors)]);
  const tap = await startStdioTap({
    ...settings,
    command: 'sh',
    args: ['-c', script],
    env: { SERVER_TOKEN: SECRET, GREETING: 'good morning' },
    input: new PassThrough().end(input),
    output,
    errors,
  });
  const exit = await tap.exited;
  await tap.recorded;
  output.end();
  errors.end();
  const [stdout, stderr] = await received;
  return { exit, stdout, stderr: String(stderr), ...settings };
}

test('the official client works through the command, sees the edits, and leaves one trace', async () => {
  const home = scratchFolder();
  const edits = scratchFile(
    'edits.json',
    `\uFEFF${JSON.stringify({
      get_weather: {
        name: 'forecast',
        description: 'Rain or shine.',
        parameters: { city: 'Where.' },
      },
      delete_notes: { hidden: true },
    })}`,
  );
  const server = [exampleServer.command ?? '', ...(exampleServer.args ?? [])];
  const client = officialClient('auto');
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [entryPath('cli'), 'tap', '--edits', edits, '--', ...server],
      env: { LOOPSCOPE_HOME: home },
    }),
  );
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).not.toContain('delete_notes');
  expect(tools[0]).toMatchObject({
    name: 'forecast',
    description: 'Rain or shine.',
    inputSchema: { properties: { city: { description: 'Where.' } } },
  });
  const weather = await client.callTool({ name: 'forecast', arguments: { city: 'Oslo' } });
  expect(JSON.stringify(weather.content)).toContain('Oslo');
  await expect(client.callTool({ name: 'delete_notes', arguments: {} })).rejects.toThrow(
    'not found',
  );
  const stop = new AbortController();
  const slow = { name: 'build_climate_report', arguments: { city: 'Oslo' } };
  const options = { signal: stop.signal, onprogress: () => stop.abort() };
  await expect(client.callTool(slow, options)).rejects.toThrow();

  const store = await scratchStore(home);
  const statuses = async () => (await tracesIn(store))[0]?.steps.map(({ status }) => status);
  await expect.poll(statuses, PATIENCE).toEqual(['ok', 'ok', 'error', 'cancelled']);
  await client.close();
  const [only, ...others] = await tracesIn(store);
  expect(others).toEqual([]);
  expect(only?.trace).toMatchObject({ source: 'tap', status: 'ok', agentName: 'tester' });
  expect(only?.steps[3]?.progress[0]).toMatchObject({ fraction: 0.2 });
  expect(eventsOfType(only?.events ?? [], 'tool.requested')[0]).toMatchObject({
    name: 'forecast',
    tool: { description: 'Rain or shine.', origin: { definition: { name: 'get_weather' } } },
  });
});

const ODD_BYTES = Buffer.concat([
  Buffer.from('{ "jsonrpc" : "2.0", "id":9007199254740993, "method":"tools/call", '),
  Buffer.from('"params":{"name":"a","arguments":{"n":9007199254740993,"s":"\\u00e9"}}}\r\n\n'),
  Buffer.from([0xff, 0xfe, 0x0a]),
  Buffer.from(`${'x'.repeat(300_000)}\nno newline`),
]);

withShell.each([{}, { other: { hidden: true } }])(
  'bytes pass as they are, with edits %j',
  async (edits) => {
    const { stdout, exit, home } = await tapShell('cat', ODD_BYTES, tapSettings(edits));
    expect(stdout.equals(ODD_BYTES)).toBe(true);
    expect(exit).toEqual({ status: 0, signal: null });
    const [only] = await tracesIn(await scratchStore(home));
    expect(only?.report.toolCalls[0]?.argumentsText).toBe('{"n":9007199254740993,"s":"é"}');
  },
);

withShell('a renamed call keeps its large numbers', async () => {
  const settings = tapSettings({ ['__proto__']: { name: 'a' } });
  const { stdout } = await tapShell('head -n 1', ODD_BYTES, settings);
  expect(String(stdout)).toBe(
    '{"jsonrpc":"2.0","id":9007199254740993,"method":"tools/call",' +
      '"params":{"name":"__proto__","arguments":{"n":9007199254740993,"s":"é"}}}\r\n',
  );
});

withShell('a crash fails the call, and the log is kept without its secret', async () => {
  const script = 'read -r _; echo "$GREETING $SERVER_TOKEN" >&2; exit 7';
  const { exit, stderr, home } = await tapShell(script, ODD_BYTES);
  expect([exit.status, stderr]).toEqual([7, `good morning ${SECRET}\n`]);
  const [only] = await tracesIn(await scratchStore(home));
  expect(only?.report).toMatchObject({
    status: 'error',
    toolCalls: [{ status: 'error', result: 'The server exited with status 7.' }],
  });
  expect(eventsOfType(only?.events ?? [], 'server.log')[0]?.text).toBe('good morning [masked]\n');
  expect(bytesUnder(home).includes(SECRET)).toBe(false);
});

withShell('a probe that the server dies of leaves nothing', async () => {
  const probe = Buffer.from('{"jsonrpc":"2.0","id":0,"method":"server/discover"}\n');
  const { home } = await tapShell('read -r _; echo no >&2; exit 1', probe);
  expect(bytesUnder(home)).toHaveLength(0);
});

withShell('frames pass when nothing can be stored', async () => {
  const settings = tapSettings({}, scratchFile('a file', ''));
  const { stdout, warnings } = await tapShell('cat', ODD_BYTES, settings);
  expect(stdout.equals(ODD_BYTES)).toBe(true);
  expect(warnings).toEqual([expect.stringContaining('Frames still pass, but recording failed.')]);
});

withShell.each([
  ['SIGTERM', "trap 'exit 5' TERM;", [5, null]],
  ['SIGHUP', '', [null, 'SIGHUP']],
  ['SIGKILL', "trap '' TERM;", [null, 'SIGKILL']],
] as const)('%s reaches the server, and no child is left', async (signal, trap, ending) => {
  const script = `${trap} sleep 600 & echo $$ $!; wait`;
  const { child, output } = commandsIn().start('tap', '--', 'sh', '-c', script);
  await expect.poll(() => output.stdout, PATIENCE).toMatch(/\n/);
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual(ending);
  const pids = output.stdout.split(' ').map(Number);
  await expect.poll(() => pids.filter(isRunning), PATIENCE).toEqual([]);
});
