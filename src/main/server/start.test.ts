import { request, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import {
  CALLS,
  type CallInput,
  type CallName,
  type CallOutput,
} from '../../shared/api/contract.ts';
import { exchange } from '../../shared/trace/testing/events.ts';
import { startScriptedModel } from '../models/testing/scripted-model.ts';
import { record } from '../store/testing/record.ts';
import { isOwnerOnly } from '../testing/platform.ts';
import { bytesUnder, scratchFolder, scratchStore } from '../testing/scratch.ts';
import { findRunningCore } from './address.ts';
import { startCore } from './start.ts';

async function openCore(home = scratchFolder()) {
  const core = await startCore({ home, port: 0 });
  onTestFinished(() => core.close());
  const authorization = `Bearer ${core.token}`;

  /** Unlike fetch, this can send any Host and any path. */
  async function get(path: string, headers: Record<string, string> = {}) {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(core.origin, { path, headers }, resolve).on('error', reject).end();
    });
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  const post = (name: string, body: string) =>
    fetch(`${core.origin}/api/${name}`, { method: 'POST', headers: { authorization }, body });
  async function call<Name extends CallName>(name: Name, input: CallInput<Name>) {
    const response = await post(name, JSON.stringify(input));
    const output = await response.json();
    if (!response.ok) throw new Error(output.error);
    // Every answer is held to the table.
    return CALLS[name].output.parse(output) as CallOutput<Name>;
  }
  return { ...core, home, authorization, get, post, call };
}

test('the API needs the token', async () => {
  const { get, authorization, token, origin } = await openCore();
  expect((await get('/api/health', { authorization })).status).toBe(200);
  for (const path of ['/api/health', '/api/events', `/api/health?token=${token}`, '/api/nothing']) {
    expect((await get(path)).status).toBe(401);
    expect((await get(path, { authorization: `${authorization}x` })).status).toBe(401);
  }
  expect((await fetch(`${origin}/api/runs.active`, { method: 'POST' })).status).toBe(401);
});

test('a foreign Host or Origin is refused, and a loopback name on any port is not', async () => {
  const { get, authorization } = await openCore();
  const statusWith = async (headers: Record<string, string>) =>
    (await get('/api/health', { authorization, ...headers })).status;
  for (const host of ['localhost:9', '127.0.0.1', '[::1]:80']) {
    expect(await statusWith({ host, origin: `http://${host}` })).toBe(200);
  }
  for (const host of ['other.example', 'localhost.other.example', '127.0.0.1.other.example:80']) {
    expect(await statusWith({ host })).toBe(403);
    expect(await statusWith({ origin: `http://${host}` })).toBe(403);
    expect((await get('/', { host })).status).toBe(403);
  }
  expect(await statusWith({ origin: 'null' })).toBe(403);
});

test('serves nothing outside the page, under a strict policy', async () => {
  const { get } = await openCore();
  for (const path of [
    '/../../package.json',
    '/..%2f..%2fpackage.json',
    '/%2e%2e/%2e%2e/package.json',
  ]) {
    expect([400, 404]).toContain((await get(path)).status);
  }
  expect((await get('/')).headers['content-security-policy']).toMatch(
    /^default-src 'none'; script-src 'self';/,
  );
});

test('the token is private, and outlasts a restart', async () => {
  const home = scratchFolder();
  const first = await startCore({ home, port: 0 });
  expect(join(home, 'core.json')).toSatisfy(isOwnerOnly);
  expect((await findRunningCore(home))?.origin).toBe(first.origin);
  await expect(startCore({ home, port: Number(new URL(first.origin).port) })).rejects.toThrow(
    'it is in use',
  );
  await first.close();
  expect(await findRunningCore(home)).toBeNull();
  expect((await openCore(home)).token).toBe(first.token);
});

test('a bad call is refused with its cause', async () => {
  const { post, call } = await openCore();
  expect((await post('constructor', '{}')).status).toBe(404);
  expect((await post('traces.list', '{')).status).toBe(400);
  await expect(call('traces.list', { limit: 0 })).rejects.toThrow('limit: ');
  await expect(call('runs.start', { agentPath: '/no/such.json', prompt: 'Hi' })).rejects.toThrow(
    'no such file',
  );
  await expect(call('runs.cancel', { id: 'x' })).rejects.toThrow('not running here');
  expect(await call('traces.list', {})).toEqual([]);
});

test('runs the example agent, edits a description, and the next run chooses differently', async () => {
  const { call } = await openCore();
  const agentPath = (await call('agents.list', {}))[0]!.path;
  async function toolsChosen() {
    const { id } = await call('runs.start', {
      agentPath,
      prompt: 'Should I bring an umbrella in Tokyo?',
    });
    await expect.poll(async () => (await call('traces.get', { id }))?.status).toBe('ok');
    expect((await call('traces.events', { id })).at(0)?.type).toBe('run.started');
    return (await call('traces.steps', { id }))
      .filter(({ kind }) => kind === 'tool')
      .map(({ name }) => name);
  }
  expect(await toolsChosen()).toEqual(['search_web']);
  const edit = {
    description: 'Get the weather in a city: whether it will rain and an umbrella is needed.',
  };
  await call('agents.editTool', { path: agentPath, tool: 'get_weather', edit });
  expect(await toolsChosen()).toEqual(['get_weather']);
});

test('deleting a running trace stops it, and a forgotten key leaves nothing behind', async () => {
  const { call, home } = await openCore();
  await using model = await startScriptedModel([{ stall: true }]);
  const { path } = await call('agents.save', {
    agent: { model: { ...model.settings, apiKeyEnv: 'PASTED_KEY' } },
  });
  await expect(call('runs.start', { agentPath: path, prompt: 'Hi' })).rejects.toThrow(
    'PASTED_KEY is not set',
  );
  await call('keys.remember', { name: 'PASTED_KEY', value: 'sk-pasted-key' });
  expect(await call('keys.status', { name: 'PASTED_KEY' })).toBe('file');

  const { id } = await call('runs.start', { agentPath: path, prompt: 'Hi' });
  await expect.poll(() => model.requests[0]?.headers.authorization).toBe('Bearer sk-pasted-key');
  await call('keys.forget', { name: 'PASTED_KEY' });
  expect(bytesUnder(home).includes('sk-pasted-key')).toBe(false);
  await call('traces.delete', { id });
  expect([await call('runs.active', {}), await call('traces.get', { id })]).toEqual([[], null]);
});

test('an imported trace cannot be continued, so it starts nothing', async () => {
  const store = await scratchStore();
  const { fileName, text: file } = await store.export(await record(store, exchange('Hi', 'Hello')));
  const { call, post } = await openCore();
  const news = await (await post(`import?name=${encodeURIComponent(fileName)}`, file)).text();
  const [trace] = await call('traces.list', {});
  expect(news).toContain(`{"outcome":{"traces":[{"id":"${trace?.id}","isNew":true}]`);
  await expect(call('runs.followUp', { id: trace!.id, prompt: 'More' })).rejects.toThrow(
    'was not run here',
  );
});

test("pushes another process's changes", async () => {
  const { origin, authorization, home } = await openCore();
  const response = await fetch(`${origin}/api/events`, { headers: { authorization } });
  const id = await record(await scratchStore(home), exchange('Hi', 'Hello'));
  let pushed = '';
  for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
    pushed += chunk;
    if (pushed.includes(id)) break;
  }
  expect(pushed).toContain(`data: {"type":"ready"}\n\ndata: {"type":"traces","ids":["${id}"]}`);
});
