import { expect, test } from 'vitest';
import { scratchStore } from '../testing/scratch.ts';
import { read, write } from './testing/ledger.ts';
import { openWorkbench } from './testing/workbench.ts';

async function withParent() {
  const bench = await openWorkbench();
  bench.script({ calls: [write('a'), read('b')] }, { calls: [write('c')] }, 'First.');
  const id = await bench.start({ system: 'Be brief.' });
  await bench.settled(id);
  const ids = async (kind: 'user' | 'model' | 'tool') =>
    (await bench.stepsOf(id, kind)).map((step) => step.id);
  const results = (await bench.store.report(id)).toolCalls.map(({ result }) => `tool: ${result}`);
  bench.ledger.calls = [];
  const [users, models, tools] = [await ids('user'), await ids('model'), await ids('tool')];
  return { ...bench, id, users, models, tools, results };
}

test('a fork sends what its parent sent, runs no earlier tool, and stands without its parent', async () => {
  const { id, models, ...bench } = await withParent();
  const recorded = bench.requests[1].raw;
  bench.script('Second.');
  const fork = await bench.fork({ id, step: models[1] });
  expect([bench.requests.at(-1)?.raw, bench.ledger.calls]).toEqual([recorded, []]);
  const report = await bench.store.report(fork);
  expect(report).toMatchObject({ answer: 'Second.', modelCalls: 2, toolCalls: [{}, {}] });

  const { fork: origin } = await bench.store.get(fork);
  const inherited = (await bench.store.steps(fork)).filter((s) => s.firstSeq <= origin!.lastSeq);
  expect(origin).toMatchObject({ parent: id, step: models[1] });
  expect(inherited.map(({ kind }) => kind)).toEqual(['user', 'discovery', 'model', 'tool', 'tool']);

  const grandchild = await bench.fork({ id: fork, step: models[0] });
  expect((await bench.store.get(grandchild)).fork?.parent).toBe(fork);
  await bench.runs.release(id);
  await bench.store.delete(id);
  expect(await bench.store.report(fork)).toEqual(report);
  const elsewhere = await scratchStore();
  await elsewhere.import(Buffer.from((await bench.store.export(fork)).text), 'fork', 'import');
  expect(await elsewhere.report(fork)).toEqual(report);
});

test('a fork can change a message, a reply, arguments or a result', async () => {
  const { id, users, models, tools, results, ...bench } = await withParent();
  const forkWith = async (step: string, change: object | null) => {
    bench.ledger.calls = [];
    const interventions = change ? [{ ...change, step }] : [];
    const fork = await bench.fork({ id, step, interventions } as never);
    expect((await bench.replay(fork)).result.divergence).toBeNull();
    const { title, toolCalls } = await bench.store.report(fork);
    return {
      title,
      calls: toolCalls.length,
      ran: bench.ledger.calls,
      sent: bench.lastSent().slice(1),
    };
  };
  const opening = ['user: Go.', 'assistant: write,read'];

  expect(await forkWith(users[0], { kind: 'message', text: 'Stop.' })).toEqual({
    title: 'Stop.',
    calls: 0,
    ran: [],
    sent: ['user: Stop.'],
  });
  expect(await forkWith(tools[0], { kind: 'result', text: 'No.', isError: true })).toMatchObject({
    ran: [],
    sent: [...opening, 'tool: No.', results[1]],
  });
  expect(await forkWith(tools[0], { kind: 'arguments', arguments: { key: 'z' } })).toMatchObject({
    calls: 2,
    ran: ['write z'],
    sent: [...opening, 'tool: write of z, call 1', results[1]],
  });
  expect(await forkWith(tools[1], null)).toMatchObject({ calls: 2, ran: ['read b'] });
  const calls = [{ name: 'read', argumentsText: '{"key":"y"}' }];
  expect(await forkWith(models[2], { kind: 'reply', text: '', calls })).toMatchObject({
    calls: 4,
    ran: ['read y'],
  });
});

test('a fork can change the prompt, a tool, the model and the format, and a follow-up keeps them', async () => {
  const { id, models, results, ...bench } = await withParent();
  const { model } = (await bench.store.events(id, { types: ['run.started'] }))[0].agent;
  const fork = await bench.fork({
    id,
    step: models[1],
    format: 'react',
    model: { ...model, name: 'other' },
    interventions: [
      { kind: 'system', text: 'Be long.' },
      { kind: 'edits', edits: { write: { name: 'store', description: 'Stores.' } } },
    ],
  });
  await bench.runs.followUp(fork, 'More.');
  await bench.settled(fork);

  expect(bench.requests.at(-1)?.body).toMatchObject({ model: 'other' });
  expect(bench.lastSent()).toEqual([
    expect.stringMatching(/^system: Be long\.[^]*Stores\./),
    'user: Go.',
    'assistant: Action: store\nAction Input: {"key":"a"}',
    results[0].replace('tool:', 'user: Observation:'),
    'assistant: Action: read\nAction Input: {"key":"b"}',
    results[1].replace('tool:', 'user: Observation:'),
    'assistant: Final Answer: Done.',
    'user: More.',
  ]);
  expect((await bench.replay(fork)).result).toMatchObject({ matchedCalls: 3, divergence: null });
});

test('recorded results answer matching calls once, unasked, and the rest run under approval', async () => {
  const { id, models, results, ...bench } = await withParent();
  bench.script({ calls: [write('c')] }, { calls: [write('c')] }, 'Ok');
  const fork = await bench.fork({ id, step: models[1], useRecordedResults: true, approve: 'safe' });
  expect([bench.lastSent().at(-1), bench.ledger.calls]).toEqual([results[2], []]);
  await bench.approve(fork, await bench.settled(fork), 'once');
  expect(bench.ledger.calls).toEqual(['write c']);
  const sources = (await bench.stepsOf(fork, 'tool')).map(({ source }) => source);
  expect(sources.slice(2)).toEqual(['recording', undefined]);
});

test('a fork that is refused leaves no trace behind', async () => {
  const { id, users, tools, models, ...bench } = await withParent();
  const blank = { kind: 'message', step: users[0], text: ' ' } as const;
  const later = { kind: 'result', step: tools[2], text: '', isError: false } as const;
  const otherCalls = { kind: 'reply', step: models[0], text: 'No calls.' } as const;
  for (const [interventions, cause] of [
    [[blank], 'cannot be empty'],
    [[later], 'not a tool call of this conversation'],
    [[otherCalls], 'only its words can change'],
  ] as const) {
    await expect(
      bench.fork({ id, step: models[1], interventions: [...interventions] }),
    ).rejects.toThrow(cause);
  }
  await expect(bench.fork({ id, step: 'nowhere' })).rejects.toThrow('no such step');
  expect(await bench.store.list({ limit: 9, offset: 0 })).toHaveLength(1);
});

test('a fork of a fork does not run the call beside it again', async () => {
  const { id, tools, ...bench } = await withParent();
  const first = await bench.fork({ id, step: tools[0] });
  const written = bench.lastSent()[3];
  const second = await bench.fork({ id: first, step: tools[1] });
  expect(bench.ledger.calls).toEqual(['write a', 'read b']);
  expect(bench.lastSent().slice(3)).toEqual([written, 'tool: read of b, call 2']);
  expect((await bench.replay(second)).result.divergence).toBeNull();
});

test('in a resumed run, a call counts once, and keeps its result in a fork beside it', async () => {
  const bench = await openWorkbench();
  await bench.breakOn({ on: 'before-tool' });
  bench.script({ calls: [read('a'), write('b')] }, 'Ok');
  const id = await bench.start();
  await bench.go(id, await bench.settled(id), 'continue');
  await expect.poll(async () => (await bench.stepsOf(id, 'tool'))[0]?.status).toBe('ok');
  await bench.runs.release(id);
  await bench.breakOn();
  await bench.runs.resume(id);
  await bench.go(id, await bench.settled(id), 'continue');
  expect(await bench.store.get(id)).toMatchObject({ status: 'ok', toolCalls: 2 });

  const [reading, stopped, resumed] = await bench.stepsOf(id, 'tool');
  const given = { kind: 'result', step: stopped.id, text: 'No.', isError: false } as const;
  for (const [step, interventions, ran, results] of [
    [reading, [], ['read a'], ['read of a, call 1', 'write of b, call 2']],
    [stopped, [], ['write b'], ['read of a, call 1', 'write of b, call 1']],
    [resumed, [], ['write b'], ['read of a, call 1', 'write of b, call 1']],
    [stopped, [given], [], ['read of a, call 1', 'No.']],
  ] as const) {
    bench.ledger.calls = [];
    const fork = await bench.fork({ id, step: step.id, interventions: [...interventions] });
    expect(bench.ledger.calls).toEqual(ran);
    expect((await bench.store.report(fork)).toolCalls.map(({ result }) => result)).toEqual(results);
    expect((await bench.store.get(fork)).toolCalls).toBe(2);
    expect((await bench.replay(fork)).result.divergence).toBeNull();
  }
});
