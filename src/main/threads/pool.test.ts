import { expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../shared/errors.ts';
import { exchange, timed } from '../../shared/trace/testing/events.ts';
import { scratchFolder } from '../testing/scratch.ts';
import { Pool } from './pool.ts';

function openPool(idleMs: number): Pool {
  const pool = new Pool({
    entry: 'store-worker',
    workerData: { home: scratchFolder(), access: 'write' },
    whenEnded: 'It has ended.',
    size: 1,
    patienceMs: 1,
    idleMs,
  });
  onTestFinished(() => pool.close());
  return pool;
}

test('a thread ends when it has no work, and the next request starts another', async () => {
  const pool = openPool(20);
  const ask = (name: string, ...args: unknown[]) => pool.ask({ name, args });
  const id = await ask('create', { title: 'Left', agentPath: null, rerunOf: null });
  // A run is interrupted only once the thread that owns it is gone.
  async function status(): Promise<unknown> {
    await ask('interruptOrphans');
    return ask('get', id);
  }
  await ask('append', id, timed(exchange('One?', 'Yes.')).slice(0, 2));
  await expect.poll(status, { interval: 100 }).toMatchObject({ status: 'interrupted' });
  await expect(ask('get', 'missing')).rejects.toBeInstanceOf(InputError);
});

test('closing refuses what is under way, what waits and what comes later', async () => {
  const pool = openPool(60_000);
  const ask = () => pool.ask({ name: 'latestCursor', args: [] }).catch(String);
  const asked = [ask(), ask()];
  await pool.close();
  expect(await Promise.all([...asked, ask()])).toEqual(Array(3).fill('Error: It has ended.'));
});
