import { expect, test } from 'vitest';
import { read, write } from './testing/ledger.ts';
import { openWorkbench } from './testing/workbench.ts';

test('stepping stops at each place, and every change reaches the model and is marked', async () => {
  const bench = await openWorkbench();
  bench.script({ calls: [read('a')] }, 'Mine.');
  const id = await bench.start({ system: 'Old.' }, { paused: true });

  let pause = await bench.settled(id);
  const [user] = await bench.stepsOf(id, 'user');
  expect([pause?.label, (await bench.store.get(id)).status, bench.requests.length]).toEqual([
    'Paused before the model call',
    'paused',
    0,
  ]);
  pause = await bench.go(id, pause, 'step', [
    { kind: 'message', step: user.id, text: 'Go now.' },
    { kind: 'add-message', text: 'Please.' },
    { kind: 'system', text: 'New.' },
    { kind: 'edits', edits: { read: { description: 'Edited.' } } },
  ]);
  expect(bench.lastSent()).toEqual(['system: New.', 'user: Go now.', 'user: Please.']);
  expect(bench.requests[0].body.tools?.[0].function.description).toBe('Edited.');

  expect(pause?.label).toBe('Paused after the model call');
  const calls = [{ name: 'write', argumentsText: '{"key":"b"}' }];
  pause = await bench.go(id, pause, 'step', [
    { kind: 'reply', step: pause!.parent!, text: '', calls },
  ]);
  expect([pause?.label, bench.ledger.calls]).toEqual(['Paused before write', []]);
  const step = pause!.parent!;
  pause = await bench.go(id, pause, 'step', [{ kind: 'arguments', step, arguments: { key: 'c' } }]);
  expect([pause?.label, bench.ledger.calls]).toEqual(['Paused after write', ['write c']]);
  expect(() =>
    bench.go(id, pause, 'continue', [
      { kind: 'system', text: 'Lost.' },
      { kind: 'arguments', step, arguments: {} },
    ]),
  ).toThrow('has ended');
  await bench.go(id, pause, 'continue', [{ kind: 'result', step, text: 'Given.', isError: false }]);

  expect(bench.lastSent()).toEqual([
    'system: New.',
    'user: Go now.',
    'user: Please.',
    'assistant: write',
    'tool: Given.',
  ]);
  expect(await bench.store.report(id)).toMatchObject({
    answer: 'Mine.',
    toolCalls: [{ name: 'write', arguments: { key: 'c' }, result: 'Given.', changedByUser: true }],
  });
  const changed = (await bench.store.steps(id)).flatMap(({ kind, changes = [] }) =>
    changes.map((change) => `${kind} ${change.kind}`),
  );
  expect(changed.toSorted()).toEqual([
    'model reply',
    'pause settings',
    'tool arguments',
    'tool result',
    'user message',
    'user message',
  ]);
  expect((await bench.replay(id)).result).toMatchObject({ matchedCalls: 2, divergence: null });
});

test('each kind of breakpoint stops where it should, and nowhere else', async () => {
  const bench = await openWorkbench();
  const repaired = { name: 'read', arguments: "{'key': 'b'}" };
  for (const [breakpoint, expected] of [
    [{ on: 'before-model' }, Array(4).fill('before the model call')],
    [{ on: 'before-model', enabled: false }, []],
    [{ on: 'before-tool', tool: 'write' }, ['before write']],
    [{ on: 'after-tool' }, ['after read', 'after write', 'after read']],
    [{ on: 'before-tool', arguments: 'TOK' }, ['before read']],
    [{ on: 'before-tool', arguments: 'key' }, []],
    [{ on: 'after-tool', arguments: '{"key": "bad"}' }, ['after write']],
    [{ on: 'error' }, ['after write']],
    [{ on: 'finding' }, ['after write', 'after the model call']],
  ] as const) {
    await bench.breakOn(breakpoint);
    bench.script(
      { calls: [read('Tokyo')] },
      { calls: [write('bad')] },
      { calls: [repaired] },
      'Ok',
    );
    const id = await bench.start();
    const stops = [];
    for (
      let pause = await bench.settled(id);
      pause;
      pause = await bench.go(id, pause, 'continue')
    ) {
      stops.push(pause.label.replace('Paused ', ''));
    }
    expect([breakpoint, stops]).toEqual([breakpoint, expected]);
  }
});

test('a result by hand or an injected fault takes the place of the call, and parallel calls wait', async () => {
  const bench = await openWorkbench();
  await bench.breakOn({ on: 'before-tool', tool: 'write' });
  bench.script({ calls: [write('a'), write('b'), write('c'), read('d')] }, 'Ok');
  const id = await bench.start({}, { approve: 'safe' });

  let pause = await bench.settled(id);
  const [a, b, c] = (await bench.stepsOf(id, 'tool')).map((step) => step.id);
  pause = await bench.go(id, pause, 'continue', [
    { kind: 'result', step: a, text: 'By hand.', isError: false },
  ]);
  pause = await bench.go(id, pause, 'continue', [
    { kind: 'result', step: b, text: 'Disk full.', isError: true },
  ]);
  expect(bench.ledger.calls).toEqual([]);
  expect(await bench.go(id, pause, 'continue', [{ kind: 'timeout', step: c }])).toBeNull();

  expect(bench.ledger.calls).toEqual(['read d']);
  expect(bench.lastSent().slice(2)).toEqual([
    'tool: By hand.',
    'tool: Disk full.',
    expect.stringMatching(/^tool: write gave no answer .* 1 min/),
    'tool: read of d, call 1',
  ]);
  const sources = (await bench.stepsOf(id, 'tool')).map(({ source }) => source);
  expect(sources).toEqual(['user', 'user', 'user', undefined]);
  const advice = expect.stringContaining('You injected');
  expect((await bench.store.report(id)).findings).toMatchObject([{ advice }, { advice }]);
});

test('changed arguments are checked, and are the ones that approval asks about', async () => {
  const bench = await openWorkbench();
  await bench.breakOn({ on: 'before-tool' });
  bench.script({ calls: [write('a')] }, { calls: [write(1)] }, 'Ok');
  const id = await bench.start({}, { approve: 'safe' });
  const change = async (key: unknown) => {
    const pause = await bench.settled(id);
    return bench.go(id, pause, 'continue', [
      { kind: 'arguments', step: pause!.parent!, arguments: { key } },
    ]);
  };
  await change(7);
  expect(bench.lastSent().at(-1)).toContain('do not match its schema');
  await bench.approve(id, await change('mended'), 'once');
  const asked = await bench.store.events(id, { types: ['approval.requested'] });
  expect(asked).toMatchObject([{ arguments: { key: 'mended' } }]);
  expect(bench.ledger.calls).toEqual(['write mended']);
});

test.each(['before-model', 'after-model', 'before-tool', 'after-tool'] as const)(
  'a run that was stopped while paused %s resumes at that pause, and calls once',
  async (on) => {
    const bench = await openWorkbench();
    await bench.breakOn({ on });
    bench.script({ calls: [write('a')] }, 'Ok');
    const id = await bench.start();
    const before = await bench.settled(id);
    await bench.runs.release(id);
    await bench.breakOn();

    await bench.runs.resume(id);
    const again = await bench.settled(id);
    expect(again?.label).toBe(before?.label);
    expect(await bench.go(id, again, 'continue')).toBeNull();
    expect(await bench.store.report(id)).toMatchObject({
      status: 'ok',
      modelCalls: 2,
      toolCalls: [{ name: 'write', status: 'ok' }],
    });
    expect(bench.ledger.calls).toEqual(['write a']);
    expect((await bench.replay(id)).result.divergence).toBeNull();
    await expect(bench.runs.resume(id)).rejects.toThrow('nothing to resume');
  },
);

test.each([
  ['deny', [], /may or may not have taken effect/],
  ['once', ['write hang'], /write of hang/],
] as const)(
  'on resuming, only a call that could do harm twice is asked about (%s)',
  async (answer, repeated, result) => {
    const bench = await openWorkbench();
    bench.script({ calls: [write('done'), read('hang'), write('hang')] }, 'Ok');
    const id = await bench.start();
    await expect.poll(() => bench.ledger.calls).toHaveLength(3);
    await expect.poll(async () => (await bench.stepsOf(id, 'tool'))[0]?.status).toBe('ok');
    await bench.runs.release(id);
    Object.assign(bench.ledger, { hangs: false, calls: [] });

    await bench.runs.resume(id);
    const approval = await bench.settled(id);
    await expect.poll(() => bench.ledger.calls).toEqual(['read hang']);
    const asked = await bench.store.events(id, { types: ['approval.requested'] });
    expect(asked).toMatchObject([{ name: 'write', reason: 'outcome-unknown' }]);
    await bench.approve(id, approval, answer);

    expect(bench.ledger.calls).toEqual(['read hang', ...repeated]);
    expect(bench.lastSent().at(-1)).toMatch(result);
    expect((await bench.store.report(id)).toolCalls).toHaveLength(3);
    expect((await bench.replay(id)).result.divergence).toBeNull();
  },
);
