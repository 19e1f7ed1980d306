import { request } from 'node:http';
import OpenAI from 'openai';
import { expect, test } from 'vitest';
import type { Report } from '../../shared/trace/report.ts';
import { startScriptedModel } from '../models/testing/scripted-model.ts';
import { ChatAgent, weatherModel } from './testing/chat.ts';
import { sharedProxy } from './testing/shared-proxy.ts';

const { proxy, store, origin, route, reports } = await sharedProxy();

const codesOf = ({ findings }: Report) => findings.map(({ code }) => code);

async function nextHeld() {
  await expect.poll(() => proxy.state().held, { interval: 5 }).toHaveLength(1);
  return proxy.state().held[0] ?? expect.unreachable();
}

test('edits apply only while they are on, and mark the calls that they changed', async () => {
  await using model = await startScriptedModel(weatherModel);
  const { name, base } = await route(model.baseUrl);
  await proxy.flip({
    edits: [{ tool: 'get_weather', description: 'Rain or sün', parameters: [] }],
  });
  const agent = new ChatAgent(base);
  await agent.ask();
  await proxy.flip({ appliesEdits: true });
  await agent.giveResult('wet');
  expect(model.requests.map(({ body }) => body.tools?.[0]?.function.description)).toEqual([
    'Gets data.',
    'Rain or sün',
  ]);
  const [report] = await reports(name);
  expect(report?.findings).toContainEqual(
    expect.objectContaining({ code: 'edited-in-flight', step: 'model-2' }),
  );
  const [, sent] = await store.events(report?.id ?? '', { types: ['http.request'] });
  expect(sent).toMatchObject({ body: model.requests[1]?.raw });
  // The edit is not taken for the agent's own text.
  expect(await store.toolVersions({ server: '', name: 'get_weather' })).toMatchObject(
    [null, { description: 'Rain or sün' }].map((edit) => ({
      edit,
      server: { definition: { description: 'Gets data.' } },
    })),
  );
});

test("a request is held at a tool's breakpoint, and goes on as the user changed it", async () => {
  await using model = await startScriptedModel(weatherModel);
  const { name, base } = await route(model.baseUrl);
  await store.setBreakpoints([
    { on: 'after-tool', tool: 'get_weather', arguments: 'oslo', enabled: true },
  ]);
  await proxy.flip({ hold: 'breakpoints' });
  const answer = new ChatAgent(base).run('wet');
  const { id, reason } = await nextHeld();
  expect(reason).toBe('After get_weather, when the arguments match oslo');
  expect(await reports(name)).toMatchObject([{ status: 'paused', toolCalls: [{ result: 'wet' }] }]);
  expect(model.requests).toHaveLength(1);

  expect(() => proxy.holds.release(id, { action: 'send', body: '{' })).toThrow('still held');
  proxy.holds.release(id, { action: 'send', body: proxy.holds.bodyOf(id).replace('wet', 'dry') });
  expect(await answer).toBe('It is dry.');
  expect(await reports(name)).toMatchObject([
    { status: 'ok', findings: [{ code: 'edited-in-flight' }] },
  ]);
});

test("a trace goes on from the agent's own history after its request was changed", async () => {
  await using model = await startScriptedModel(weatherModel);
  const { name, base } = await route(model.baseUrl);
  await proxy.flip({ hold: 'every' });
  const answer = new ChatAgent(base, 'As asked').run('wet');
  const { id } = await nextHeld();
  proxy.holds.release(id, {
    action: 'send',
    body: proxy.holds.bodyOf(id).replace('As asked', 'Changed'),
  });
  proxy.holds.release((await nextHeld()).id, { action: 'send' });
  await answer;
  expect(await reports(name)).toMatchObject([{ modelCalls: 2, toolCalls: [{ result: 'wet' }] }]);
});

test('a held request can be refused, be given up by its agent, or go on when holding ends', async () => {
  await using model = await startScriptedModel(['Let through']);
  const { name, base } = await route(model.baseUrl);
  await proxy.flip({ hold: 'every' });

  const refused = new ChatAgent(base, 'Refused').send();
  proxy.holds.release((await nextHeld()).id, { action: 'refuse' });
  expect(await (await refused).text()).toContain('refused at a breakpoint');

  const leaving = request(`${base}/chat/completions`, { method: 'POST' }).on('error', () => {});
  leaving.end('{"messages": [{"role": "user", "content": "Left"}]}');
  await nextHeld();
  leaving.destroy();
  await expect.poll(() => proxy.state().held, { interval: 5 }).toEqual([]);

  const answer = new ChatAgent(base, 'Waits').ask();
  await nextHeld();
  await proxy.flip({ hold: 'off' });
  expect(await answer).toBe('Let through');
  expect((await reports(name)).map(({ status }) => status)).toEqual(['error', 'error', 'ok']);
  expect(model.requests).toHaveLength(1);
});

test('a recording answers with no model, under a name that ends with the switch', async () => {
  const model = await startScriptedModel(weatherModel);
  const live = await route(model.baseUrl);
  await new ChatAgent(live.base, 'Recorded').run('wet');
  await model.close();
  const [recording] = await reports(live.name);
  await proxy.flip({ replay: recording?.id ?? '' });
  const name = proxy.state().replay?.name;
  expect(name).toMatch(/^replay-[\da-f]{32}$/);
  const base = `${origin}/proxy/${name}`;

  expect(await new ChatAgent(base, 'Recorded').run('wet')).toBe('It is wet.');
  expect(await new ChatAgent(base, 'Recorded').run('dry')).toBe('It is wet.');
  const stray = await new ChatAgent(base, 'Something else').send();
  expect([stray.status, await stray.text()]).toEqual([
    400,
    expect.stringContaining('has no answer'),
  ]);
  const mark = 'answered-from-recording';
  expect((await reports('a recording')).map(codesOf)).toEqual([
    [mark, mark],
    [mark, mark, 'recording-differs'],
    ['model-error'],
  ]);
  expect(await reports(live.name)).toEqual([recording]);

  const streamed = await new OpenAI({ baseURL: base, apiKey: 'none' }).chat.completions
    .stream({ model: 'm', messages: [{ role: 'user', content: 'Recorded' }] })
    .finalMessage();
  expect(streamed.tool_calls).toMatchObject([{ function: { arguments: '{"city":"Oslo"}' } }]);

  await proxy.flip({ replay: null });
  expect((await new ChatAgent(base, 'Recorded').send()).status).toBe(404);
  const [, , failed] = await reports('a recording');
  await expect(proxy.flip({ replay: failed?.id ?? '' })).rejects.toThrow('cannot answer');
});
