import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { callCore } from '../../src/main/server/call-core.ts';
import type { CoreAddress } from '../../src/main/server/address.ts';
import { startCore } from '../../src/main/server/start.ts';
import { databasePath } from '../../src/main/store/database.ts';
import { exampleServer } from '../../src/main/tools/testing/servers.ts';
import { takeTurns } from '../../src/shared/in-turn.ts';
import { eventsOfType, type Recorded } from '../../src/shared/trace/event.ts';
import {
  checkFolder,
  lengthsOf,
  listFolder,
  requireKept,
  type Listed,
  type Stored,
} from './check-folder.ts';
import { listen, postSpans, start, startApp, succeed, until, upload } from './product.ts';
import { REQUESTS_PER_BATCH, spanRequest, startAgent, TOOLS_PER_TRACE } from './workloads.ts';
import { TRACES_PER_BATCH, type SpanRequest } from './workloads.ts';

const MAX_JITTER_MS = 40;
const FINISHED_STEP = /^[✓✗] /gm;

export interface Importable {
  path: string;
  /** What the folder holds after an import that is left alone. */
  whole: Listed;
}

export interface Round {
  /** It holds the traces of `earlier` already. */
  home: string;
  earlier: Stored;
  log(): Promise<Importable>;
  /** One long trace, as a log and as a trace file. */
  long(): Promise<Importable[]>;
  /** Seeded, from 0 up to but not including `limit`. */
  below(limit: number): number;
}

/** Gives the count of shown things that it found again, or null if the kill came after the work. */
export type Kill = (round: Round) => Promise<number | null>;

/** Keeps each event that a page would have shown. */
async function watchAsPage(core: CoreAddress) {
  const shown = new Map<string, { events: Recorded[] }>();
  const inTurn = takeTurns();
  async function catchUp(id: string): Promise<void> {
    const { events = [] } = shown.get(id) ?? {};
    const more = await callCore(core, 'traces.events', { id, afterSeq: events.length });
    shown.set(id, { events: [...events, ...more] });
  }
  await listen(core, (push) => {
    // A read that the kill cuts short showed nothing.
    for (const id of 'ids' in push ? push.ids : []) inTurn(() => catchUp(id)).catch(() => null);
  });
  const count = () => [...shown.values()].reduce((sum, { events }) => sum + events.length, 0);
  return { shown, count };
}

async function checkAfterKill({ home, earlier }: Round): Promise<Stored> {
  const stored = await checkFolder(home);
  requireKept(stored, earlier);
  return stored;
}

/** A request is committed before it is sent, so the model has seen none that the trace lacks. */
function interruptedRun(stored: Stored, requests: readonly { raw: string }[]) {
  const run = [...stored.values()].find(({ source }) => source === 'run');
  assert.equal(run?.status, 'interrupted');
  const bodies = new Set(eventsOfType(run.events, 'http.request').map(({ body }) => body));
  assert(
    requests.every(({ raw }) => bodies.has(raw)),
    'The model got a request that is not in the trace.',
  );
  return run;
}

export const killCommandRun: Kill = async (round) => {
  await using agent = await startAgent(round.home, Infinity, { example: exampleServer });
  await using run = start({ home: round.home }, 'run', agent.path, 'Go on.');
  const printed = () => run.output.stderr.match(FINISHED_STEP)?.length ?? 0;
  const wanted = 1 + round.below(16);
  await run.waitFor('it printed its steps', () => printed() >= wanted);
  await sleep(round.below(MAX_JITTER_MS));
  await run.kill();
  const { events } = interruptedRun(await checkAfterKill(round), agent.requests);
  const ends = events.filter(({ type }) => /^(user\.message|(?!run)\w+\.ended)$/.test(type));
  assert(ends.length >= printed(), 'A step that was printed is missing.');
  return printed();
};

export const killAppRun: Kill = async (round) => {
  await using agent = await startAgent(round.home, Infinity);
  await using app = await startApp({ home: round.home });
  const page = await watchAsPage(app);
  await callCore(app, 'runs.start', { agentPath: agent.path, prompt: 'Go on.' });
  const wanted = 1 + round.below(100);
  await app.waitFor('the page showed the run', () => page.count() >= wanted);
  await sleep(round.below(MAX_JITTER_MS));
  await app.kill();
  const stored = await checkAfterKill(round);
  interruptedRun(stored, agent.requests);
  requireKept(stored, page.shown);
  return page.count();
};

async function finishImport(home: string, file: Importable, killed: Stored): Promise<boolean> {
  const wasWhole = lengthsOf(killed).join() === lengthsOf(file.whole).join();
  await succeed({ home }, 'import', file.path);
  assert.deepEqual(lengthsOf(await listFolder(home)), lengthsOf(file.whole));
  assert.equal(storedIds(home).length, file.whole.size, 'Part of a trace was left out of sight.');
  return !wasWhole;
}

/** Those out of sight too. It holds no connection open over the kill. */
function storedIds(home: string): string[] {
  const db = new Sqlite(databasePath(home), { readonly: true });
  try {
    return db.prepare<[], string>('SELECT id FROM traces').pluck().all();
  } finally {
    db.close();
  }
}

export const killCommandImport: Kill = async (round) => {
  const { home, earlier } = round;
  const file = await round.log();
  await using run = start({ home }, 'import', file.path);
  const wanted = earlier.size + 1 + round.below(file.whole.size / 2);
  let listed: string[] = [];
  await run.waitFor('it imported', () => (listed = storedIds(home)).length >= wanted);
  await sleep(round.below(MAX_JITTER_MS));
  await run.kill();
  const stored = await checkAfterKill(round);
  for (const id of listed) assert(stored.has(id), `${id} was listed, and is gone.`);
  return (await finishImport(round.home, file, stored)) ? listed.length - earlier.size : null;
};

export const killLongImport: Kill = async (round) => {
  const { home, earlier } = round;
  const file = (await round.long())[round.below(2)] as Importable;
  await using run = start({ home }, 'import', file.path);
  await run.waitFor('it imported', () => storedIds(home).length > earlier.size);
  await sleep(round.below(MAX_JITTER_MS / 2));
  await run.kill();
  return (await finishImport(home, file, await checkAfterKill(round))) ? 0 : null;
};

export const killAppImport: Kill = async (round) => {
  const file = await round.log();
  await using app = await startApp({ home: round.home });
  const page = await watchAsPage(app);
  upload(app, readFileSync(file.path, 'utf8')).catch(() => null);
  const wanted = 1 + round.below(file.whole.size / 4);
  await app.waitFor('the page showed the import', () => page.shown.size >= wanted);
  await sleep(round.below(MAX_JITTER_MS));
  await app.kill();
  const stored = await checkAfterKill(round);
  requireKept(stored, page.shown);
  return (await finishImport(round.home, file, stored)) ? page.count() : null;
};

/** A restarted core may take a moment to make events of the spans that it had stored. */
export async function requireSpans(
  core: CoreAddress,
  requests: readonly SpanRequest[],
  patienceMs?: number,
): Promise<number> {
  const results = requests.flatMap((request) => request.results);
  for (const [id, own] of Map.groupBy(results, ({ traceId }) => traceId)) {
    const hasAll = async () => {
      const ends = await callCore(core, 'traces.events', { id, types: ['tool.ended'] });
      const text = JSON.stringify(ends);
      return own.every((result) => text.includes(result.text));
    };
    await until(`${id} shows each acknowledged span`, hasAll, { pauseMs: 50, patienceMs });
  }
  return results.length;
}

export const killIngest: Kill = async (round) => {
  const { home } = round;
  await using app = await startApp({ home });
  const acknowledged: SpanRequest[] = [];
  let sent = 0;
  async function send(): Promise<void> {
    for (;;) {
      const request = spanRequest(sent++);
      if ((await postSpans(app, request.spans)).status === 200) acknowledged.push(request);
    }
  }
  // With two senders, the core always has a request in hand.
  const senders = Promise.allSettled([send(), send()]);
  const wanted = 1 + round.below(8);
  await app.waitFor('it acknowledged spans', () => acknowledged.length >= wanted);
  await sleep(round.below(MAX_JITTER_MS));
  await app.kill();
  await senders;

  const batches = Math.ceil(sent / REQUESTS_PER_BATCH);
  const core = await startCore({ home, port: 0 });
  let found: number;
  try {
    found = await requireSpans(core, acknowledged);
    for (let number = 0; number < batches * REQUESTS_PER_BATCH; number++) {
      assert.equal((await postSpans(core, spanRequest(number).spans)).status, 200);
    }
  } finally {
    await core.close();
  }
  const traces = [...(await checkAfterKill(round)).values()].filter((it) => it.source === 'otlp');
  const calls = traces.map(({ toolCalls }) => toolCalls);
  assert.deepEqual(calls, Array(batches * TRACES_PER_BATCH).fill(TOOLS_PER_TRACE));
  return found;
};
