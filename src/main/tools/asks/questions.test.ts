import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { inputRequired, McpServer } from '@modelcontextprotocol/server';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openWorkbench } from '../../debug/testing/workbench.ts';
import { CallTimers } from '../call-timers.ts';
import { createDeskServer } from '../testing/desk-server.ts';
import { serveModernHttp } from '../testing/http-servers.ts';
import { openToolbox } from '../testing/open-toolbox.ts';
import { serveSse } from '../testing/sse-server.ts';
import type { AskForServer } from './host.ts';

const DEFAULTS = { guests: 2, seating: 'in', remind: false };
const asking = (ask: AskForServer) => ({ host: () => ({ ask, model: null }) });

describe.each([
  ['modern', () => serveModernHttp(createDeskServer)],
  ['legacy', () => serveSse(createDeskServer)],
])('a %s server', (_, serve) => {
  test('gets a form with its defaults, a refusal, a visit and its roots', async () => {
    const { url } = await serve();
    const ask = vi
      .fn<AskForServer>()
      .mockResolvedValueOnce({ action: 'accept', content: { name: 'Ada', guests: 3 } })
      .mockResolvedValueOnce({ action: 'cancel', content: { name: 'Not to be sent' } })
      .mockResolvedValueOnce({ action: 'accept', content: {} });
    const { text, sink } = openToolbox(
      { url, roots: ['a b'] },
      { ...asking(ask), baseFolder: '/' },
    );
    const answerTo = async (tool: string) => JSON.parse(await text(tool));
    expect(await answerTo('book')).toEqual({
      action: 'accept',
      content: { ...DEFAULTS, name: 'Ada', guests: 3 },
    });
    expect(await answerTo('book')).toEqual({ action: 'cancel' });
    expect(await answerTo('pay')).toEqual({ action: 'accept' });
    expect(await answerTo('folders')).toEqual({
      roots: [{ uri: pathToFileURL('/a b').href, name: 'a b' }],
    });
    const asked = sink.ofType('question.asked');
    expect(asked.map(({ question }) => question.kind)).toEqual(['form', 'form', 'url']);
    const sent = sink.ofType('mcp.frame').find(({ body }) => body.includes('"Ada"'));
    expect(sent).toMatchObject({ direction: 'sent', step: asked[0]?.parent });
  });

  test('is declined when there is nobody to ask', async () => {
    const { text, call, sink } = openToolbox({ url: (await serve()).url });
    expect(await text('book')).toBe('{"action":"decline"}');
    expect(await call('summarise')).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('use the model was declined') }],
    });
    expect(sink.ofType('question.answered').map(({ by }) => by)).toEqual(['default', 'default']);
  });

  test('waits for an answer past its timeout, until the call is cancelled', async () => {
    const timeoutMs = 400;
    const stop = new AbortController();
    const ask: AskForServer = async () => {
      await sleep(timeoutMs + 100);
      stop.abort(new Error('Stopped'));
      return new Promise(() => {});
    };
    const { url } = await serve();
    const { call, sink } = openToolbox({ url }, { ...asking(ask), toolTimeoutMs: timeoutMs });
    await expect(call('book', {}, { signal: stop.signal })).rejects.toThrow('Stopped');
    expect(sink.ofType('step.abandoned')).toMatchObject([
      { step: sink.ofType('question.asked')[0]?.step, status: 'cancelled' },
    ]);
  });

  test('samples with approval, and the run still replays, resumes and forks', async () => {
    const { store, runs, start, script, settled, stepsOf, requests, replay, model } =
      await openWorkbench();
    const answer = async (id: string, action: 'accept' | 'decline') => {
      await runs.questions.answer((await settled(id))?.id ?? '', { action });
      await expect.poll(() => runs.activeIds(), { timeout: 20_000 }).toEqual([]);
    };
    script({ calls: [{ name: 'summarise' }] });
    const id = await start({
      model: { ...model.settings, params: { seed: 7, tool_choice: 'auto' } },
      mcpServers: { desk: { url: (await serve()).url } },
    });
    expect(await settled(id)).toMatchObject({
      asks: 'sampling',
      parent: (await stepsOf(id, 'tool'))[0]?.id,
    });
    expect(await store.get(id)).toMatchObject({ status: 'paused' });
    await runs.cancel(id);
    expect(requests).toHaveLength(1);

    script('Soup and fish.', 'Done.');
    await runs.resume(id);
    await answer(id, 'accept');
    expect(requests[1]?.body).toMatchObject({
      max_tokens: 40,
      seed: 7,
      messages: [{ role: 'system', content: 'Be brief.' }, { content: 'Sum up the menu.' }],
    });
    expect(requests[1]?.raw).not.toMatch(/tool|temperature/);
    expect(await store.events(id, { types: ['question.sampled'] })).toMatchObject([
      { text: 'Soup and fish.', usage: { outputTokens: 5 } },
    ]);
    expect(await store.report(id)).toMatchObject({
      status: 'ok',
      modelCalls: 2,
      toolCalls: [{ status: 'ok', result: expect.stringContaining('Soup and fish.') }],
    });
    expect((await replay(id)).result).toMatchObject({ divergence: null, matchedCalls: 2 });

    script('Never mind.');
    const step = (await stepsOf(id, 'approval')).at(-1)?.id ?? '';
    const fork = await runs.fork({
      id,
      step,
      interventions: [],
      approve: 'all',
      useRecordedResults: false,
    });
    await answer(fork, 'decline');
    expect(await store.report(fork)).toMatchObject({
      answer: 'Never mind.',
      modelCalls: 2,
      toolCalls: [{ status: 'error' }],
    });
  });
});

test('a server that never stops asking gets its state back, and is given up on', async () => {
  const { url } = await serveModernHttp(() => {
    const server = new McpServer({ name: 'greedy', version: '1' });
    const inputRequests = { only: inputRequired.listRoots() };
    server.registerTool('more', {}, () => inputRequired({ inputRequests, requestState: 'é 1' }));
    return server;
  });
  const { text, frames } = openToolbox({ url, roots: [] });
  expect(await text('more')).toBe('The server still asked for input after 20 rounds.');
  expect(frames('"inputResponses":{"only":{"roots":[]}},"requestState":"é 1"')).toHaveLength(20);
});

test('a question lapses when its server goes away', async () => {
  const { url, endStream } = await serveSse(createDeskServer);
  const ask: AskForServer = () => new Promise(() => void endStream());
  const { call, text, sink, reasons } = openToolbox({ url, type: 'sse' }, asking(ask));
  await expect(call('book')).rejects.toThrow('Its event stream ended.');
  expect(sink.ofType('question.answered')).toMatchObject([{ by: 'server' }]);
  expect(await text('jingle')).toContain('Audio');
  expect(reasons()).toEqual(['connect', 'reconnect']);
});

test('parallel legacy calls each get one question, marked where that is a guess', async () => {
  const both = Promise.withResolvers<void>();
  const ask = vi.fn<AskForServer>(async () => {
    if (ask.mock.calls.length === 2) both.resolve();
    return both.promise.then(() => ({ action: 'decline' }));
  });
  const { text, sink } = openToolbox({ url: (await serveSse(createDeskServer)).url }, asking(ask));
  await Promise.all([text('book'), text('pay')]);
  const asked = sink.ofType('question.asked');
  expect(new Set(asked.map(({ parent }) => parent)).size).toBe(2);
  expect(asked[1]?.isParentGuessed).toBe(true);
});

test('held timers stand still, and the overall one keeps what was spent', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const tool = { server: 'desk', definition: { name: 'book', inputSchema: {} } };
  const timers = new CallTimers(tool, 1000);
  const busyFor = (ms: number) => {
    for (let spent = 0; spent < ms; spent += 500) {
      timers.restart();
      vi.advanceTimersByTime(500);
    }
  };
  busyFor(20_000);
  const [first, second] = [timers.hold(), timers.hold()];
  first();
  vi.advanceTimersByTime(3_600_000);
  second();
  busyFor(9500);
  expect(timers.signal.aborted).toBe(false);
  busyFor(500);
  expect(timers.signal.reason.message).toContain('overall limit');
});
