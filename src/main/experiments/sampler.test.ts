import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import type { ModelSettings } from '../../shared/agent/agent.ts';
import type { PlanInput } from '../../shared/experiment/plan.ts';
import { resultsOf } from '../../shared/experiment/results.ts';
import { planWith } from '../../shared/experiment/testing/plans.ts';
import { startScriptedModel, type Script } from '../models/testing/scripted-model.ts';
import { Variables } from '../secrets/variables.ts';
import { openStore } from '../store/store.ts';
import { bytesUnder, scratchFolder, scratchStore } from '../testing/scratch.ts';
import { recordExperiment } from './record-experiment.ts';
import { Sampler } from './sampler.ts';

const KEY = 'sk-test-0123456789abcdef';
const weather = { calls: [{ name: 'weather', arguments: { city: 'Oslo' } }] };

async function start(
  script: Script,
  changes: Partial<PlanInput> = {},
  settings: Partial<ModelSettings> = {},
) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  const variables = new Variables();
  variables.remember('MODEL_KEY', KEY);
  const plan = planWith({ concurrency: 1, ...changes });
  for (const arm of plan.arms) arm.model = { ...model.settings, maxRetries: 0, ...settings };
  const home = scratchFolder();
  const store = await scratchStore(home);
  const cancel = new AbortController();
  const sampler = new Sampler(plan, variables);
  const started = await recordExperiment(store, sampler, cancel.signal);
  return { ...started, model, plan, home, store, cancel, sampler };
}

test('failures, broken streams, cut-off replies and bad arguments are each counted as what they are', async () => {
  const { finished, plan, store } = await start(
    [
      weather,
      { status: 500 },
      { text: 'Let me', drop: true },
      { calls: [{ name: 'weather', arguments: '{"ci' }], finishReason: 'length' },
      { calls: [{ name: 'weather', arguments: { city: 3 } }] },
      'No idea.',
    ],
    { arms: planWith().arms.slice(0, 1), samples: 6 },
  );
  const { experiment, samples } = await finished;
  expect(samples.map(({ choice }) => choice)).toEqual([
    'weather',
    null,
    null,
    '(unparsed)',
    'weather',
    '(none)',
  ]);
  expect(resultsOf(plan, samples).arms).toMatchObject([
    { answered: 4, failed: 2, passed: 2, unparsed: 1, validArguments: 1, invalidArguments: 1 },
  ]);
  expect(await store.experimentProgress(experiment.id, 4)).toEqual({
    experiment: { ...experiment, status: 'done', received: 6 },
    samples: samples.slice(4),
  });
  expect(await store.sampleReply(experiment.id, samples[4])).toMatchObject({
    violations: [[{ path: ['city'], keyword: 'type' }]],
  });
});

test('no more requests are open than the limit', async () => {
  const three = Promise.withResolvers<void>();
  let open = 0;
  let most = 0;
  const { finished } = await start(
    async () => {
      most = Math.max(most, ++open);
      if (open === 3) three.resolve();
      await three.promise.then(() => sleep(10));
      open--;
      return weather;
    },
    { concurrency: 3, samples: 8 },
  );
  expect((await finished).samples).toHaveLength(16);
  expect(most).toBe(3);
});

test.each([0, 1])('Retry-After holds back every later request (%i retries)', async (maxRetries) => {
  const times: number[] = [];
  const { finished } = await start(
    (_request, index) => {
      times.push(Date.now());
      return index === 0 ? { status: 429, headers: { 'retry-after': '0.3' } } : weather;
    },
    { samples: 2 },
    { maxRetries },
  );
  const { samples } = await finished;
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(299);
  expect(samples.filter(({ choice }) => choice === null)).toHaveLength(1 - maxRetries);
});

test.each([
  [{ status: 429, headers: { 'retry-after': '3600' } }, /wait of 1 h/, 1],
  [{ status: 401 }, /every request was failing.*Check the API key/, 20],
])('it gives up on %j', async (reply, problem, requests) => {
  const { finished, model } = await start(() => reply);
  expect((await finished).experiment).toMatchObject({
    status: 'stopped',
    problem: expect.stringMatching(problem),
  });
  expect(model.requests).toHaveLength(requests);
});

test('cancelling keeps what came, and counts the open request as nothing', async () => {
  const run = await start((_request, index) => {
    if (index < 5) return weather;
    run.cancel.abort();
    return { stall: true };
  });
  expect((await run.finished).experiment).toMatchObject({
    status: 'cancelled',
    planned: 40,
    received: 5,
    outcome: { arms: [{ answered: 3 }, { answered: 2 }], verdicts: ['unclear'] },
  });
});

test('a key that the server repeats is not stored', async () => {
  const { finished, home, model } = await start(
    [{ status: 401, text: `Bad key ${KEY}` }, `Your key is ${KEY}.`],
    { samples: 1 },
    { apiKeyEnv: 'MODEL_KEY' },
  );
  const { samples } = await finished;
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(samples[1].label).toBe('Your key is [masked].');
  expect(bytesUnder(home).includes(KEY)).toBe(false);
});

test('an experiment is interrupted only once its process is gone, and can then be deleted', async () => {
  const home = scratchFolder();
  const [owner, reader] = [await openStore(home), await scratchStore(home)];
  const { id } = await owner.createExperiment(planWith({ subject: { traceId: 'abc' } }));
  const list = (traceId?: string) => reader.listExperiments({ kind: 'trial', traceId, limit: 9 });
  expect(await list('abc')).toMatchObject([{ id, status: 'running' }]);
  expect(await list('other')).toEqual([]);
  await expect(reader.deleteExperiment(id)).rejects.toThrow('still running');
  await owner.close();
  expect(await list()).toMatchObject([{ id, status: 'interrupted' }]);
  await reader.deleteExperiment(id);
  expect([await list(), await reader.experimentPlan(id)]).toEqual([[], null]);
});

test('a plan past the limit, or with no key, is refused before anything is sent', () => {
  const plan = planWith();
  const cases = Array.from({ length: 11 }, () => plan.cases[0]);
  expect(() => new Sampler({ ...plan, cases, samples: 1000 }, new Variables())).toThrow('20,000');
  plan.arms[1].model.apiKeyEnv = 'LOOPSCOPE_NO_SUCH_KEY';
  expect(() => new Sampler(plan, new Variables())).toThrow('LOOPSCOPE_NO_SUCH_KEY is not set');
});
