import { setTimeout as sleep } from 'node:timers/promises';
import { startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import { startCore } from '../src/main/server/start.ts';
import { scaled, type Row, type Section } from './section.ts';
import { quantile } from './timing.ts';

const [WARM_UP, ROUNDS, PAUSE_MS] = [20, 100, 50];
const TARGET_MS = 5;

async function firstTokenMs(baseUrl: string, body: string): Promise<number> {
  const start = performance.now();
  const response = await fetch(`${baseUrl}/chat/completions`, { method: 'POST', body });
  let firstAt: number | undefined;
  for await (const _ of response.body ?? []) firstAt ??= performance.now();
  if (!response.ok || !firstAt) throw new Error(`${baseUrl} answered ${response.status}.`);
  await sleep(PAUSE_MS);
  return firstAt - start;
}

async function series(baseUrl: string, kilobytes: number, rounds: number): Promise<number[]> {
  const times: number[] = [];
  for (let round = 0; round < WARM_UP + rounds; round++) {
    const messages = [{ role: 'user', content: `${round} ${'word '.repeat(kilobytes * 200)}` }];
    times.push(await firstTokenMs(baseUrl, JSON.stringify({ model: 'm', stream: true, messages })));
  }
  return times.slice(WARM_UP);
}

/** All is in one process, so that a busy machine's scheduling is not counted as the proxy's time. */
export const proxyOverhead: Section = {
  name: 'proxy',
  title: 'What the proxy adds to the first token',
  async run({ scale }, home) {
    await using model = await startScriptedModel(() => 'A short reply.');
    const core = await startCore({ home, port: 0, upstreams: [{ name: 'm', url: model.baseUrl }] });
    const [rows, rounds]: [Row[], number] = [[], scaled(ROUNDS, scale)];
    try {
      for (const kilobytes of [2, 200]) {
        // Not in turns, or recording one call would slow the direct call after it.
        const direct = await series(model.baseUrl, kilobytes, rounds);
        const proxied = await series(`${core.origin}/proxy/m`, kilobytes, rounds);
        const added = (name: string, share: number): Row => ({
          measure: `${kilobytes} kB request, ${name}`,
          value: quantile(proxied, share) - quantile(direct, share),
          unit: 'ms',
        });
        rows.push({ ...added('median', 0.5), atMost: TARGET_MS }, added('95th percentile', 0.95));
      }
      return rows;
    } finally {
      await core.close();
    }
  },
};
