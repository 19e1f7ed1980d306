import { expect, test } from 'vitest';
import { span, TRACE_ID, tracesRequest } from '../../shared/spans/testing/spans.ts';
import { Ingest, LARGE_TRACE_RECORDS } from '../otlp/ingest.ts';
import { openDatabase } from '../store/database.ts';
import { scratchFolder } from '../testing/scratch.ts';
import { commandsIn } from './testing/commands.ts';

test('a command shows the spans that a killed core had only acknowledged', async () => {
  const home = scratchFolder();
  const steps = LARGE_TRACE_RECORDS + 1;
  const spans = Array.from({ length: steps }, (_, at) =>
    span([at + 1, Math.min(at, 1)], 'step', [at, at + 1]),
  );
  const body = new TextEncoder().encode(JSON.stringify(tracesRequest(spans)));
  const db = openDatabase(home);
  new Ingest(db).take({ signal: 'traces', encoding: 'json', compression: null, body });
  expect(db.all('SELECT 1 FROM events')).toEqual([]);
  db.close();

  expect(await commandsIn(home).json('ls')).toMatchObject([{ id: TRACE_ID, status: 'ok', steps }]);
});
