import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isRunning } from '../children/testing/processes.ts';
import { isPosix } from '../testing/platform.ts';
import { openToolbox } from './testing/open-toolbox.ts';
import { oddServer } from './testing/servers.ts';

const pidsIn = (log: string) =>
  [...log.matchAll(/started as (\d+)/g)].map(([, pid]) => Number(pid));

describe('connecting', () => {
  test.each([
    [[], 1],
    [['ignores-probe'], 1],
    [['dies-on-probe'], 2],
  ] as const)('a legacy server with the quirks %j starts %i time(s)', async (quirks, starts) => {
    const { toolbox, names, log, discovered } = openToolbox(oddServer(...quirks));
    expect(await names()).toContain('answer');
    expect(discovered()?.serverInfo).toEqual({
      name: 'odd',
      version: '1',
      protocolVersion: '2025-06-18',
    });
    await toolbox.close();
    expect(pidsIn(log()).map(isRunning)).toEqual(Array(starts).fill(false));
  });

  test('frames keep their exact text, under the discovery step', async () => {
    const { names, sink, discovered } = openToolbox(oddServer());
    await names();
    const frames = sink.ofType('mcp.frame');
    expect(frames.map(({ body }) => body)).toContain(
      '{ "jsonrpc" : "2.0", "id":"server-discover-probe-1","error":{"code":-32601,"message":"Method not found"}}',
    );
    expect(new Set(frames.map(({ step }) => step))).toEqual(new Set([discovered()?.step]));
  });

  test('a server that fails at once is named, with its status and stderr', async () => {
    const script = 'console.error("API_KEY is not set"); process.exitCode = 2';
    const { names, discovered } = openToolbox({ command: 'node', args: ['-e', script] });
    const message =
      'Could not connect to the server "test". It exited with status 2. Its last output on stderr:\nAPI_KEY is not set';
    await expect(names()).rejects.toThrow(message);
    expect(discovered()?.error).toBe(message);
  });

  test('cancelling leaves the step open, and ends the server', async () => {
    const { toolbox, sink, log } = openToolbox(oddServer('never-answers'));
    const stop = new AbortController();
    const listing = toolbox.list(stop.signal);
    await expect.poll(log).toContain('started');
    stop.abort('stopped');
    await expect(listing).rejects.toBe('stopped');
    await toolbox.close();
    expect(sink.ofType('discovery.ended')).toEqual([]);
    expect(pidsIn(log()).map(isRunning)).toEqual([false]);
  });
});

describe('listing', () => {
  test.each([
    ['pages', []],
    ['cursor-repeats', ['bad-paging']],
    ['endless-pages', ['bad-paging']],
    ['malformed-tool', ['malformed-tool']],
    ['logs-on-stdout', ['log-on-stdout']],
  ] as const)('%s loses no tool and repeats none', async (quirk, codes) => {
    const { names, discovered } = openToolbox(oddServer(quirk));
    expect(await names()).toEqual(await openToolbox(oddServer()).names());
    expect(discovered()?.notes.map(({ code }) => code)).toEqual(codes);
  });

  test.each(['before', 'after'])(
    'a change announced %s the result is in the next list',
    async (announced) => {
      const { call, names, reasons, discovered } = openToolbox(oddServer());
      await call('change', { announced });
      expect(await names()).toContain('added');
      expect(discovered()?.changes).toEqual({
        added: ['added'],
        removed: ['print'],
        changed: ['change'],
      });
      await names();
      expect(reasons()).toEqual(['connect', 'list-changed']);
    },
  );

  test.runIf(isPosix)('a false announcement at start-up makes no step', async () => {
    const { names, reasons, frames, log } = openToolbox(oddServer());
    await names();
    process.kill(Number(pidsIn(log())[0]), 'SIGUSR2');
    await expect.poll(() => frames('list_changed')).toHaveLength(1);
    await names();
    expect(reasons()).toEqual(['connect']);
  });

  test('a failed relisting keeps the old list', async () => {
    const { call, names, discovered } = openToolbox(oddServer());
    const before = await names();
    await call('break_list');
    expect(await names()).toEqual(before);
    expect(discovered()?.error).toMatch(/list the tools of the server "test".*The list is broken/);
  });
});

describe('calling', () => {
  test('progress keeps a call alive past its timeout, up to an overall limit', async () => {
    const { call, names, sink } = openToolbox(oddServer(), { toolTimeoutMs: 1000 });
    await names();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    // Most of the timeout passes after each progress note.
    const record: typeof sink.record = (event) => {
      sink.record(event);
      vi.advanceTimersByTime(900);
    };
    await expect(call('tick', {}, { sink: { ...sink, record } })).rejects.toMatchObject({
      failure: 'timeout',
      message: 'tick on the server "test" was still running after the overall limit of 30 s.',
    });
    expect(sink.ofType('tool.progress')).toHaveLength(Math.ceil(30_000 / 900));
  });

  test('silence times out, and the server is told', async () => {
    const { call, frames } = openToolbox(oddServer(), { toolTimeoutMs: 50 });
    await expect(call('hang')).rejects.toMatchObject({
      failure: 'timeout',
      message: 'hang on the server "test" gave no answer and no progress for 50 ms.',
    });
    await expect.poll(() => frames('notifications/cancelled')).toHaveLength(1);
  });

  test('cancelling tells the server, and later progress is not the step’s', async () => {
    const { call, text, frames, sink } = openToolbox(oddServer());
    const stop = new AbortController();
    const calling = call('hang', {}, { step: 'held', signal: stop.signal });
    await expect.poll(() => frames('tools/call')).toHaveLength(1);
    stop.abort('stopped');
    await expect(calling).rejects.toBe('stopped');
    await expect.poll(() => frames('notifications/progress')).toMatchObject([{ step: null }]);
    expect(frames('notifications/cancelled')).toMatchObject([{ step: 'held' }]);
    expect(sink.ofType('tool.progress')).toEqual([]);
    expect(await text('print')).toBe('done');
  });

  test('a crash is reported, and the next calls share one restart', async () => {
    const { call, text, reasons, frames } = openToolbox(oddServer());
    await expect(call('crash')).rejects.toMatchObject({
      failure: 'crash',
      message: expect.stringMatching(/"test".*exited with status 3.*out of cheese/s),
    });
    expect(frames('tools/call')).toHaveLength(1);
    expect(await Promise.all([text('print'), text('print')])).toEqual(['done', 'done']);
    expect(reasons()).toEqual(['connect', 'reconnect']);
  });

  test('a JSON-RPC error and a result that is no object are error results', async () => {
    const { call } = openToolbox(oddServer());
    expect(await call('answer', { error: { code: -32602, message: 'No such city' } })).toEqual({
      isError: true,
      content: [{ type: 'text', text: 'The server answered with error -32602: No such city' }],
    });
    expect(await call('answer', { result: 'fine' })).toMatchObject({ isError: true });
  });

  test('a result of 40 MB arrives whole', async () => {
    expect((await openToolbox(oddServer()).text('large', { megabytes: 40 })).length).toBe(
      40 * 1024 * 1024,
    );
  });

  test('a result above the limit is refused, and the server is started again', async () => {
    const { call, text } = openToolbox(oddServer());
    await expect(call('large', { megabytes: 129 })).rejects.toThrow('above the limit of 128 MiB');
    expect(await text('print')).toBe('done');
  });
});

describe('the log', () => {
  test('lines on stdout are logged under their call, with one warning', async () => {
    const { call, log, sink } = openToolbox(oddServer());
    await call('print', {}, { step: 'first' });
    await call('print');
    expect(sink.ofType('server.log')).toContainEqual(
      expect.objectContaining({ step: 'first', stream: 'stdout', text: 'looking it up\n' }),
    );
    expect(log().match(/Logs belong on stderr/g)).toHaveLength(1);
  });

  test('a flood on stderr does not block the call', async () => {
    const { text, log } = openToolbox(oddServer());
    expect(await text('flood_stderr')).toBe('done');
    await expect.poll(log).toMatch(/characters left out\]\nnoise/);
  });
});
