import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { renderContext } from '../../shared/experiment/question.ts';
import type { TraceEvent } from '../../shared/trace/event.ts';
import { textMessage, textOf, type Message } from '../../shared/trace/message.ts';
import { createWriter } from '../capture/create-writer.ts';
import { freezeCall } from '../experiments/freeze-call.ts';
import { openWorkbench } from './testing/workbench.ts';

const tool = (name: string) => ({
  name,
  description: `Does ${name}.`,
  parameters: { type: 'object' },
  sentAs: '',
  origin: null,
});
const calls = (callId: string, name: string): Message => ({
  role: 'assistant',
  parts: [{ type: 'call', callId, name, argumentsText: '{}' }],
});
const result = (callId: string, text: string): Message => ({
  role: 'tool',
  parts: [{ type: 'result', callId, content: [{ type: 'text', text }], isError: false }],
});
const HISTORY = [
  textMessage('system', 'Be brief.'),
  textMessage('user', 'Weather?'),
  calls('a', 'locate'),
  result('a', 'Oslo'),
  calls('b', 'forecast'),
  result('b', 'Snow'),
];
const ASKED = ['system: Be brief.', 'user: Weather?', 'assistant: locate', 'tool: Oslo'];

/** The first call was never seen, and a sub-agent's call comes between the other two. */
async function captured(source: 'proxy' | 'import', context = HISTORY) {
  const bench = await openWorkbench();
  const events: TraceEvent[] = [];
  const writer = createWriter({ via: 'proxy', origin: 'test', emit: (each) => events.push(each) });
  const { baseUrl } = bench.model;
  const ask = (seen: Message[], message: Message, group?: string) => {
    const tools = context === HISTORY ? [tool('locate'), tool('forecast')] : [];
    const call = {
      context: seen,
      tools,
      model: 'theirs',
      endpoint: { api: 'chat', baseUrl },
      group,
    };
    writer.endModelCall(writer.beginModelCall(call), { message });
  };
  ask(context.slice(0, 4), HISTORY[4]!);
  const helper = writer.openGroup({ name: 'helper', role: 'agent' });
  ask([textMessage('user', 'Aside')], textMessage('assistant', 'Noted.'), helper);
  ask(context, textMessage('assistant', 'Cold.'));
  writer.end();
  const id = await bench.store.openCaptured({ title: 'Weather?', source });
  await bench.store.append(id, events);
  return { ...bench, id };
}

test('a fork of a proxied run goes on from what the call saw, with recorded results', async () => {
  const bench = await captured('proxy');
  bench.script({ calls: [{ name: 'forecast' }] }, { calls: [{ name: 'locate' }] }, 'Icy.');
  const id = await bench.fork({ id: bench.id, step: 'model-1' });
  expect(bench.lastSent().slice(0, 6)).toEqual([...ASKED, 'assistant: forecast', 'tool: Snow']);
  expect(bench.lastSent().at(-1)).toContain('locate did not run');
  expect(bench.requests[0]?.body.model).toBe('theirs');
  expect(await bench.store.report(id)).toMatchObject({ status: 'ok', answer: 'Icy.' });
  const { findings } = await bench.store.report(id);
  expect(findings.map(({ code }) => code)).toContain('no-recorded-result');
  expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  await expect(bench.replay(id)).rejects.toThrow('Another program ran');
  // The call that could not run says nothing about the tool.
  const unchanged = { calls: 1, errors: 0, versions: 1 };
  expect(await bench.store.listTools([])).toMatchObject([unchanged, unchanged]);
});

test("a fork leaves other agents' turns out, and takes a typed result", async () => {
  const bench = await captured('proxy');
  bench.script('Icy.', 'Warm.');
  await bench.fork({ id: bench.id, step: 'model-3' });
  expect(bench.lastSent()).toEqual([...ASKED, 'assistant: forecast', 'tool: Snow']);
  const typed = { kind: 'result', step: 'tool-2', text: 'Sun', isError: false } as const;
  await bench.fork({ id: bench.id, step: 'tool-2', interventions: [typed] });
  expect(bench.lastSent()).toEqual([...ASKED, 'assistant: forecast', 'tool: Sun']);
});

test("an imported trace's address is not contacted unasked, and its prompt is kept", async () => {
  const bench = await captured('import');
  await expect(bench.fork({ id: bench.id, step: 'model-1' })).rejects.toThrow('one of your agents');
  expect(await freezeCall(bench.store, bench.id, 'model-1')).toMatchObject({ needsConsent: true });
  await expect(bench.replay(bench.id)).rejects.toThrow('Another program ran');
  expect(bench.requests).toEqual([]);

  const { agentPath } = bench;
  writeFileSync(agentPath, JSON.stringify({ model: bench.model.settings, system: 'Mine.' }));
  bench.script('Icy.');
  await bench.fork({ id: bench.id, step: 'model-1', agentPath });
  expect(bench.lastSent()).toEqual(ASKED);
});

test("a trial changes only the edited part of a text agent's own prompt", async () => {
  const prompt = (description: string) =>
    `Tools:\n\nlocate: Finds.\nforecast(city: str) - ${description}\n\nAction: one of [locate, forecast]\nAction Input: text\nFinal Answer: text\n\nQuestion: Weather?\nThought:`;
  const bench = await captured('proxy', [textMessage('user', prompt('Old.'))]);
  const { context, arm, tools, ...frozen } = await freezeCall(bench.store, bench.id, 'model-1');
  expect(frozen).toMatchObject({ isExact: true, needsConsent: false });
  const edits = { forecast: { description: 'New $& text.' } };
  const { request } = renderContext(context, { ...arm, edits }, tools);
  expect(request.messages.map(({ parts }) => textOf(parts))).toEqual([prompt('New $& text.')]);
});
