import { expect, test } from 'vitest';
import type { JsonObject } from '../../shared/json.ts';
import { scratchStore } from '../testing/scratch.ts';
import { Session } from './session.ts';
import { tapSettings, tracesIn } from './testing/open-tap.ts';

const frame = (message: JsonObject) => JSON.stringify({ jsonrpc: '2.0', ...message });
const saying = (text: string) => ({ content: [{ type: 'text', text }] });

test('tasks, ids that look alike, and a costly schema each leave the right steps', async () => {
  const settings = tapSettings();
  const session = new Session(settings, 'server');
  const ask = (id: unknown, method: string, params: JsonObject = {}) =>
    session.fromClient(frame({ id, method, params }));
  const answer = (id: unknown, result: JsonObject) => session.fromServer(frame({ id, result }));

  ask(0, 'tools/list');
  const inputSchema = { properties: { word: { type: 'string', pattern: '^(a+)+$' } } };
  answer(0, { tools: [{ name: 'slow', inputSchema }] });
  ask(1, 'tools/call', { name: 'slow', arguments: { word: `${'a'.repeat(60)}!` } });
  ask('1', 'tools/call', { name: 'quoted' });
  answer('1', saying('second'));
  answer(1, saying('first'));

  ask(2, 'tools/call', { name: 'legacy', task: {} });
  answer(2, { task: { taskId: 't', status: 'working' } });
  ask(3, 'tasks/get', { taskId: 't' });
  answer(3, { taskId: 't', status: 'completed' });
  ask(4, 'tasks/result', { taskId: 't' });
  answer(4, saying('fetched'));

  ask(5, 'tools/call', { name: 'modern' });
  answer(5, { resultType: 'task', taskId: 'u', status: 'working' });
  ask(6, 'tasks/get', { taskId: 'u' });
  answer(6, { taskId: 'u', status: 'completed', result: saying('polled') });
  await session.end();

  const [only] = await tracesIn(await scratchStore(settings.home));
  expect(only?.report.toolCalls.map(({ name, result }) => `${name} ${result}`)).toEqual([
    'slow first',
    'quoted second',
    'legacy fetched',
    'modern polled',
  ]);
  expect(only?.frames.filter(({ step }) => step === null)).toEqual([]);
});

test('a flood of progress is recorded in part, and the answer after it whole', async () => {
  const settings = tapSettings();
  const session = new Session(settings, 'server');
  const params = { name: 'busy', _meta: { progressToken: 1 } };
  session.fromClient(frame({ id: 1, method: 'tools/call', params }));
  const text = 'x'.repeat(1_000_000);
  const note = frame({ method: 'notifications/progress', params: { progressToken: 1, text } });
  for (let count = 0; count < 100; count++) session.fromServer(note);
  session.fromServer(frame({ id: 1, result: saying('done') }));
  await session.end();

  const [only] = await tracesIn(await scratchStore(settings.home));
  expect(only?.report.toolCalls).toMatchObject([{ result: 'done' }]);
  expect(only?.frames.length).toBeLessThan(50);
});
