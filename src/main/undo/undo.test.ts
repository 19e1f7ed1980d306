import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { UNDO_WINDOW_MS, type Deletable } from '../../shared/api/undo-calls.ts';
import { span, TRACE_ID, tracesRequest } from '../../shared/spans/testing/spans.ts';
import { exchange } from '../../shared/trace/testing/events.ts';
import { callCore } from '../server/call-core.ts';
import { startCore } from '../server/start.ts';
import { record } from '../store/testing/record.ts';
import { bytesUnder, scratchFolder, scratchStore } from '../testing/scratch.ts';
import { UndoList } from './undo-list.ts';

async function openCore(home: string) {
  const core = await startCore({ home, port: 0 });
  /** Returns the way to undo it. */
  async function remove(target: Deletable) {
    const ticket = await callCore(core, 'undo.delete', target);
    return () => callCore(core, 'undo.restore', ticket);
  }
  return { core, remove };
}

test('a deleted trace is gone at once, comes back whole, and is erased if it is not brought back', async () => {
  const home = scratchFolder();
  const store = await scratchStore(home);
  const left = await record(store, exchange('Hello', 'Hi.'), 'xqzjleft');
  // What a core that is killed before the time is up leaves behind.
  await store.setAside('traces', left);
  const id = await record(store, exchange('Rain?', 'Yes.'), 'xqzjgone');
  await store.remark({ id, note: 'xqzjnote', addTags: ['bug'] });
  const seen = async () => [await store.list({ limit: 9, offset: 0 }), await store.tags()];
  const [before, file] = [await seen(), await store.export(id)];

  const { core, remove } = await openCore(home);
  const undo = await remove({ kind: 'trace', id });
  expect(await seen()).toEqual([[], []]);
  expect(await store.find(id)).toBeNull();
  await undo();
  expect([await seen(), await store.export(id)]).toEqual([before, file]);
  await expect(undo()).rejects.toThrow('too late');

  const undoAgain = await remove({ kind: 'trace', id });
  const copy = Buffer.from(file.text.replaceAll('xqzj', 'kept'));
  await store.import(copy, 'copy', 'import');
  await expect(undoAgain()).rejects.toThrow('added again');
  await core.close();
  expect(await store.get(id)).toMatchObject({ title: 'keptgone' });
  expect(await store.setAsideIds('traces')).toEqual([]);
  expect(bytesUnder(home).includes('xqzj')).toBe(false);
});

test('what arrives for a deleted trace is not erased with it', async () => {
  const home = scratchFolder();
  const store = await scratchStore(home);
  const { core, remove } = await openCore(home);
  const send = () =>
    fetch(`${core.origin}/v1/traces`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(tracesRequest([span([1, 0], 'root', [0, 10])])),
    });
  const id = await record(store, exchange('Rain?', 'Yes.'), 'Proxied');
  await store.addLinks({ traceId: id, step: 'm1' }, ['history'], 1);
  await remove({ kind: 'trace', id });
  expect(await store.findLink({ key: 'history' })).toBeUndefined();

  await send();
  await expect.poll(async () => (await store.find(TRACE_ID))?.status).toBe('ok');
  const undo = await remove({ kind: 'trace', id: TRACE_ID });
  await send();
  await expect(undo()).rejects.toThrow('for good');
  await core.close();
  expect(await store.find(TRACE_ID)).not.toBeNull();
});

test('an agent, a suite and a case come back byte for byte, and replace nothing', async () => {
  const { core, remove } = await openCore(scratchFolder());
  onTestFinished(() => core.close());
  const [[suite], [agent]] = [
    await callCore(core, 'suites.list', {}),
    await callCore(core, 'agents.list', {}),
  ];
  const fileAt = (path: string) => [readFileSync(path, 'utf8'), statSync(path).mode];
  const before = [suite.path, agent.path].map(fileAt);
  const read = async () => (await callCore(core, 'suites.read', suite)).suite.cases;
  const cases = await read();
  const third = { kind: 'case', path: suite.path, index: 2, was: cases[2] } as const;

  const undos = [
    await remove(third),
    await remove({ kind: 'suite', path: suite.path }),
    await remove({ kind: 'agent', path: agent.path }),
  ];
  expect([suite.path, agent.path].filter(existsSync)).toEqual([]);
  for (const undo of undos.toReversed()) await undo();
  expect([suite.path, agent.path].map(fileAt)).toEqual(before);

  const undoCase = await remove(third);
  const added = { prompt: 'New', expect: null };
  await callCore(core, 'suites.addCase', { path: suite.path, case: added });
  await undoCase();
  expect(await read()).toEqual([...cases.toSpliced(2, 1), added, cases[2]]);

  const undoAgent = await remove({ kind: 'agent', path: agent.path });
  writeFileSync(agent.path, '{}');
  await expect(undoAgent()).rejects.toThrow('Another file');
  expect(readFileSync(agent.path, 'utf8')).toBe('{}');
});

test('a delete becomes final when its time is up', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const list = new UndoList(() => undefined);
  const finish = vi.fn(async () => undefined);
  const ticket = list.add({ undo: async () => undefined, finish });
  vi.advanceTimersByTime(UNDO_WINDOW_MS - 1);
  expect(finish).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(finish).toHaveBeenCalledOnce();
  await expect(list.undo(ticket)).rejects.toThrow('too late');
});
