import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { foldTrace } from '../../shared/trace/fold.ts';
import type { ScriptedRequest } from '../models/testing/scripted-model.ts';
import { scratchFolder } from '../testing/scratch.ts';
import {
  everythingServer,
  exampleServer,
  filesystemServer,
  oddServer,
} from '../tools/testing/servers.ts';
import { runAgent, startAgent, weatherIn } from './testing/run-agent.ts';
import { WORDINGS } from './testing/wordings.ts';

const lastMessage = (request?: ScriptedRequest) => request?.body.messages.at(-1);
const toolNames = (request?: ScriptedRequest) =>
  request?.body.tools?.map((tool) => tool.function.name);

describe.each(['tools', 'react', 'structured'] as const)('in the %s format', (format) => {
  const { call, answer } = WORDINGS[format];

  test('reads a file through server-filesystem and adds through server-everything', async () => {
    const folder = scratchFolder();
    const path = join(folder, 'list.txt');
    writeFileSync(path, 'oats and figs');
    const { report, requests, events, store, id } = await runAgent(
      [call('read_text_file', { path }), call('get-sum', { a: 2, b: 40 }), answer('Figs, 42.')],
      { format, mcpServers: { files: filesystemServer(folder), everything: everythingServer } },
    );
    expect(report).toMatchObject({
      status: 'ok',
      answer: 'Figs, 42.',
      modelCalls: 3,
      tokens: 45,
      findings: [],
      toolCalls: [
        { name: 'read_text_file', arguments: { path }, result: 'oats and figs', status: 'ok' },
        { name: 'get-sum', result: expect.stringContaining('42'), status: 'ok' },
      ],
    });
    expect(lastMessage(requests[1])?.content).toContain('oats and figs');
    expect((await events('http.request')).map((event) => event.body)).toEqual(
      requests.map((request) => request.raw),
    );

    const [requested] = await events('tool.requested');
    const sent = format === 'tools' ? requests[0]?.raw : requests[0]?.body.messages[0]?.content;
    expect(sent).toContain(requested?.tool?.sentAs);
    const contexts = await events('model.context');
    expect(contexts.map((event) => event.seenBefore)).toEqual([
      0,
      ...contexts.slice(0, -1).map((event) => event.context.length),
    ]);
    expect(foldTrace(await store.events(id)).steps).toEqual(await store.steps(id));
  });

  test('hands every kind of fault back to the model, and goes on', async () => {
    const { report, requests } = await runAgent(
      [
        call('get_wether', { city: 'Oslo' }),
        call('get_weather', { city: 7 }),
        call('get_weather', { city: 'Atlantis' }),
        call('crash', {}),
        { text: 'Action: get_weather\nAction Input: {"city": "Os', finishReason: 'length' },
        answer('I give up.'),
      ],
      { format, approve: 'all', mcpServers: { example: exampleServer, odd: oddServer() } },
    );
    expect(report).toMatchObject({ status: 'ok', answer: 'I give up.', modelCalls: 6 });
    expect(report.toolCalls.map(({ status }) => status)).toEqual([
      'error',
      'error',
      'error',
      'error',
    ]);
    expect(report.findings.map(({ severity }) => severity)).toEqual(Array(5).fill('error'));
    expect(requests.slice(1).map((request) => lastMessage(request)?.content)).toEqual([
      expect.stringContaining('no tool named "get_wether"'),
      expect.stringContaining('city must be string, not number'),
      expect.stringContaining('Atlantis'),
      expect.stringContaining('out of cheese'),
      expect.stringContaining('cut off'),
    ]);
  });
});

test('runs parallel calls at once, and answers them in the order asked', async () => {
  const slow = { name: 'build_climate_report', arguments: { city: 'Oslo' } };
  const { report, requests, events } = await runAgent([
    { text: 'Both, then.', calls: [slow, weatherIn('Tokyo')] },
    'Done.',
  ]);
  const [first, second] = report.toolCalls;
  expect((await events('tool.ended')).map(({ step }) => step)).toEqual([second?.step, first?.step]);
  expect(requests[1]?.body.messages.slice(1)).toMatchObject([
    { role: 'assistant', content: 'Both, then.' },
    { role: 'tool', tool_call_id: 'call_1_1', content: first?.result },
    { role: 'tool', tool_call_id: 'call_1_2', content: second?.result },
  ]);
  expect((await events('tool.progress')).length).toBeGreaterThan(1);
});

test('never sends a call with bad arguments to its server', async () => {
  const { events, report } = await runAgent([
    {
      calls: [
        { name: 'get_weather', arguments: { units: 'kelvin' } },
        { name: 'get_weather', arguments: '{"city": Oslo Norway]' },
      ],
    },
    'Done.',
  ]);
  expect((await events('tool.requested'))[0]?.violations.map(({ path }) => path)).toEqual([
    ['city'],
    ['units'],
  ]);
  expect(report.toolCalls.map(({ status }) => status)).toEqual(['error', 'error']);
  expect((await events('mcp.frame')).filter(({ body }) => body.includes('tools/call'))).toEqual([]);
});

test('offers the changed list in the very next model call', async () => {
  const { requests, events } = await runAgent(
    [{ calls: [{ name: 'enable_travel_tools' }] }, 'Done.'],
    { approve: 'all' },
  );
  expect(toolNames(requests[0])).not.toContain('convert_currency');
  expect(toolNames(requests[1])).toContain('convert_currency');
  expect((await events('discovery.ended'))[1]?.changes?.added).toEqual(['convert_currency']);
});

test('shows the model the edits, and calls the server by its own names', async () => {
  const edits = {
    get_weather: {
      name: 'forecast',
      description: 'Rain or shine.',
      parameters: { city: 'A town.' },
    },
    search_web: { hidden: true },
    get_wether: { description: 'A slip.' },
  };
  const { report, requests } = await runAgent(
    [{ calls: [{ name: 'forecast', arguments: { city: 'Tokyo' } }] }, 'Done.'],
    { edits },
  );
  expect(requests[0]?.body.tools?.[0]?.function).toMatchObject({
    name: 'forecast',
    description: 'Rain or shine.',
    parameters: { properties: { city: { type: 'string', description: 'A town.' } } },
  });
  expect(toolNames(requests[0])).not.toContain('search_web');
  expect(report.toolCalls).toMatchObject([{ name: 'forecast', status: 'ok' }]);
  expect(report.findings).toMatchObject([
    { code: 'unused-edit', message: expect.stringContaining('get_wether') },
  ]);
});

test('stops at the step limit', async () => {
  const { report } = await runAgent(() => ({ calls: [weatherIn('Oslo')] }), { maxSteps: 3 });
  expect(report).toMatchObject({
    status: 'error',
    answer: null,
    modelCalls: 3,
    findings: [
      { code: 'repeated-call' },
      { code: 'loop' },
      { code: 'step-limit', severity: 'error' },
    ],
  });
});

test('records each attempt of a model call, and ends with the cause when all fail', async () => {
  const busy = { status: 503, text: 'Overloaded', headers: { 'retry-after': '0' } };
  const { report, events } = await runAgent(() => busy, {
    mcpServers: {},
    model: { maxRetries: 1 },
  });
  expect((await events('http.response')).map(({ status }) => status)).toEqual([503, 503]);
  expect(report).toMatchObject({
    status: 'error',
    modelCalls: 1,
    findings: [
      { code: 'retried' },
      { code: 'model-error', message: expect.stringContaining('Overloaded') },
    ],
  });
});

test('ends with the cause when a server cannot start', async () => {
  const { report, requests } = await runAgent([], {
    mcpServers: { lost: { command: 'no-such-command' }, slow: oddServer('never-answers') },
  });
  expect(report).toMatchObject({
    status: 'error',
    findings: [{ code: 'server-error', message: expect.stringContaining('no-such-command') }],
  });
  expect(requests).toEqual([]);
});

describe('a call that gets no answer', () => {
  const slowRead = {
    name: 'trigger-long-running-operation',
    arguments: { duration: 30, steps: 1 },
  };

  test.each([
    ['read-only', 2, everythingServer, slowRead],
    [
      'read-only on a server that is not trusted',
      1,
      { ...everythingServer, alwaysAsk: true },
      slowRead,
    ],
    ['not annotated', 1, oddServer(), { name: 'hang' }],
  ])('and is %s is tried %i times', async (_kind, attempts, server, call) => {
    const { report, events } = await runAgent([{ calls: [call] }, 'Done.'], {
      approve: 'all',
      timeouts: { toolSeconds: 0.2 },
      mcpServers: { server },
    });
    expect(await events('tool.started')).toHaveLength(attempts);
    expect(await events('step.retried')).toHaveLength(attempts - 1);
    expect(report.status).toBe('ok');
    expect(report.findings.at(-1)?.code).toBe('timeout');
  });
});

describe('approval', () => {
  const note = (text: string) => ({ name: 'save_note', arguments: { text } });

  test('holds a destructive call, and runs it only when allowed', async () => {
    const folder = scratchFolder();
    const write = (name: string) => ({
      calls: [{ name: 'write_file', arguments: { path: join(folder, name), content: 'hi' } }],
    });
    const run = await startAgent([write('denied.txt'), write('allowed.txt'), 'Done.'], {
      mcpServers: { files: filesystemServer(folder) },
    });
    const [first] = await run.awaited('approval.requested');
    expect(first).toMatchObject({ destructive: true, reason: 'not-read-only' });
    expect((await run.store.get(run.id)).status).toBe('paused');
    run.runs.approve(run.id, first!.step, 'deny');
    run.runs.approve(run.id, (await run.awaited('approval.requested', 2))[1]!.step, 'once');

    expect((await run.ended()).toolCalls.map(({ status }) => status)).toEqual(['denied', 'ok']);
    expect(lastMessage(run.requests[1])?.content).toContain('denied');
    expect(existsSync(join(folder, 'denied.txt'))).toBe(false);
    expect(readFileSync(join(folder, 'allowed.txt'), 'utf8')).toBe('hi');
  });

  test('"always" covers the same tool, in parallel and later, and no other', async () => {
    const run = await startAgent([
      { calls: [note('a'), note('b')] },
      { calls: [note('c'), { name: 'delete_notes' }] },
      'Done.',
    ]);
    run.runs.approve(run.id, (await run.awaited('approval.requested', 2))[0]!.step, 'always');
    run.runs.approve(run.id, (await run.awaited('approval.requested', 4))[3]!.step, 'deny');
    expect((await run.ended()).toolCalls.map(({ status }) => status)).toEqual([
      'ok',
      'ok',
      'ok',
      'denied',
    ]);
    expect((await run.events('approval.answered')).map(({ by }) => by)).toEqual([
      'user',
      'earlier',
      'earlier',
      'user',
    ]);
  });

  test.each([
    ['server-always-asks', { mcpServers: { example: { ...exampleServer, alwaysAsk: true } } }],
    ['run-always-asks', { approve: 'none' as const }],
  ])('asks for each read-only call when %s', async (reason, settings) => {
    const run = await startAgent(
      [{ calls: [weatherIn('Oslo')] }, { calls: [weatherIn('Oslo')] }],
      settings,
    );
    run.runs.approve(run.id, (await run.awaited('approval.requested'))[0]!.step, 'always');
    expect(await run.awaited('approval.requested', 2)).toMatchObject([
      { reason },
      { reason, destructive: false },
    ]);
    expect(await run.events('approval.answered')).toHaveLength(1);
  });
});

describe('cancelling', () => {
  test('keeps the text that had streamed', async () => {
    const run = await startAgent([{ text: 'So far so', stall: true }], { mcpServers: {} });
    await run.awaited('model.delta');
    await run.runs.cancel(run.id);
    expect(await run.ended()).toMatchObject({ status: 'cancelled', answer: null, findings: [] });
    expect((await run.store.steps(run.id)).map(({ status }) => status)).toEqual([
      'ok',
      'cancelled',
    ]);
    expect((await run.events('http.response'))[0]?.body).toContain('"So"');
  });

  test('ends open calls and questions, and a follow-up still answers every call', async () => {
    const run = await startAgent([{ calls: [{ name: 'tick' }, { name: 'hang' }] }, 'Fine.'], {
      mcpServers: { odd: oddServer() },
    });
    run.runs.approve(run.id, (await run.awaited('approval.requested', 2))[0]!.step, 'once');
    await run.awaited('tool.progress');
    await run.runs.cancel(run.id);
    expect((await run.ended()).toolCalls.map(({ status }) => status)).toEqual([
      'unanswered',
      'unanswered',
    ]);
    expect((await run.store.get(run.id)).openApprovals).toBe(0);

    await run.runs.followUp(run.id, 'Never mind.');
    expect((await run.ended()).answer).toBe('Fine.');
    expect(run.requests[1]?.body.messages.slice(2)).toMatchObject([
      { role: 'tool', content: expect.stringContaining('may or may not have taken effect') },
      { role: 'tool', content: expect.stringContaining('before this call was made') },
      { role: 'user', content: 'Never mind.' },
    ]);
  });
});

describe('a follow-up', () => {
  test('finds the servers as the last run left them', async () => {
    const run = await runAgent([{ calls: [{ name: 'enable_travel_tools' }] }, 'On.', 'Still on.'], {
      approve: 'all',
    });
    await run.runs.followUp(run.id, 'And now?');
    await run.ended();
    expect(toolNames(run.requests[2])).toContain('convert_currency');
  });

  test('rebuilds the history from the store after a restart', async () => {
    const run = await runAgent([
      { reasoning: 'Look it up.', calls: [weatherIn('Oslo')] },
      'Cold.',
      'Colder.',
    ]);
    await run.runs.close();
    const restarted = run.openRuns();
    await restarted.followUp(run.id, 'And tomorrow?');
    await expect(run.openRuns().followUp(run.id, 'Me too.')).rejects.toThrow('still running');
    expect(await run.ended(restarted)).toMatchObject({ answer: 'Colder.', modelCalls: 3 });
    expect(run.requests[2]?.body.messages).toEqual([
      ...run.requests[1]!.body.messages,
      { role: 'assistant', content: 'Cold.' },
      { role: 'user', content: 'And tomorrow?' },
    ]);
    expect((await run.events('model.context')).at(-1)?.seenBefore).toBe(3);
  });
});
