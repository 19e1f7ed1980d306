import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { request, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { say } from '../../bin/launcher/messages.js';
import type { ImportNews } from '../../src/shared/import/outcome.ts';
import { formatFigure } from '../report.ts';
import type { Row, Section } from '../section.ts';
import { sendTraces, serve, type Served } from '../serve.ts';
import { WORKLOADS } from '../workloads.ts';
import { writeConversations } from './conversations.ts';
import { probeDuring } from './probe.ts';

const IMPORT_BYTES = 1e9;
const OTLP_CLIENTS = 4;

/** As the page sends a dropped file. Gives the number of traces. */
async function upload({ origin, token }: Served, path: string): Promise<number> {
  const headers = { authorization: `Bearer ${token}` };
  const sending = request(`${origin}/api/import?name=runs.jsonl`, { method: 'POST', headers });
  const answered = once(sending, 'response') as Promise<[IncomingMessage]>;
  const [[response]] = await Promise.all([answered, pipeline(createReadStream(path), sending)]);
  const last = (await text(response)).trim().split('\n').at(-1) ?? '';
  const news: ImportNews = JSON.parse(last.replace(/^data: /, ''));
  if (!('outcome' in news)) throw new Error(`The import ended with ${last}`);
  return news.outcome.traces.length;
}

async function duringImport(scale: number, folder: string): Promise<Row[]> {
  const [path, bytes] = [join(folder, 'runs.jsonl'), IMPORT_BYTES * scale];
  const written = writeConversations(path, bytes);
  say(`Importing ${written} conversations.`);
  await using core = await serve(join(folder, 'import'));
  return await probeDuring(`Import of ${formatFigure(bytes, 'bytes')}`, core, async () => {
    const imported = await upload(core, path);
    if (imported !== written) throw new Error(`${imported} of ${written} traces were imported.`);
  });
}

async function duringBurst(scale: number, folder: string): Promise<Row[]> {
  const requests = WORKLOADS.many(scale).requests.values();
  await using core = await serve(join(folder, 'otlp'));
  async function client(): Promise<void> {
    for (const body of requests) await sendTraces(core, body);
  }
  return await probeDuring('Burst of OTLP', core, async () => {
    await Promise.all(Array.from({ length: OTLP_CLIENTS }, client));
  });
}

export const underLoad: Section = {
  name: 'load',
  title: 'Answers during heavy work',
  run: async ({ scale }, folder) => [
    ...(await duringImport(scale, folder)),
    ...(await duringBurst(scale, folder)),
  ],
};
