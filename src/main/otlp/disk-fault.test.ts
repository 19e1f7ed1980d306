import { expect, onTestFinished, test } from 'vitest';
import { span, TRACE_ID, tracesRequest } from '../../shared/spans/testing/spans.ts';
import { openDatabase } from '../store/database.ts';
import { scratchFolder, scratchStore } from '../testing/scratch.ts';
import { Ingest } from './ingest.ts';

test('a trace that the disk kept from ending is ended once it can be', async () => {
  const home = scratchFolder();
  const db = openDatabase(home);
  onTestFinished(() => db.close());
  const ingest = new Ingest(db);
  const body = new TextEncoder().encode(JSON.stringify(tracesRequest([span([2, 1], 'a', [0, 1])])));
  ingest.take({ signal: 'traces', encoding: 'json', compression: null, body });

  db.run('PRAGMA query_only = ON');
  expect(() => ingest.catchUp(0)).toThrow('cannot be written');
  db.run('PRAGMA query_only = OFF');
  ingest.catchUp(0);
  expect(await (await scratchStore(home)).get(TRACE_ID)).toMatchObject({ status: 'ok' });
});
