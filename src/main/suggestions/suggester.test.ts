import { expect, onTestFinished, test } from 'vitest';
import type { SuiteCase } from '../../shared/suite/suite.ts';
import { promptOf } from '../../shared/suggestion/prompts.ts';
import { taskOf } from '../../shared/suggestion/task.ts';
import { planOf } from '../../shared/suggestion/testing/plans.ts';
import { outcomeOfSearch, requestsSent, summaryOf } from '../../shared/suggestion/wording.ts';
import { startScriptedModel, type Script } from '../models/testing/scripted-model.ts';
import { Variables } from '../secrets/variables.ts';
import { Suggester } from './suggester.ts';
import {
  chooseByDescription,
  GOOD,
  GREEDY,
  USELESS,
  userTextOf,
  WEATHER_CASES,
  weatherDescriptionIn,
} from './testing/weather-suite.ts';

const NEVER = new AbortController().signal;

interface Setting {
  cases?: SuiteCase[];
  decide?: Script;
  rounds?: number;
  seed?: number;
  secrets?: string[];
}

async function prepare(replies: Script, setting: Setting = {}) {
  const { cases = WEATHER_CASES, decide = chooseByDescription, rounds = 4, seed = 1 } = setting;
  const [model, writer] = await Promise.all([
    startScriptedModel(decide),
    startScriptedModel(replies),
  ]);
  onTestFinished(() => Promise.all([model.close(), writer.close()]).then(() => undefined));
  const task = taskOf(planOf(cases, { model: model.settings }), {
    tool: 'get_weather',
    rounds,
    seed,
  });
  const suggester = new Suggester(
    task,
    { model: writer.settings },
    new Variables(),
    setting.secrets,
  );
  return { model, writer, task, suggester };
}

test('picks on the search cases, counts theft, and measures the winner once on the rest', async () => {
  const { model, writer, task, suggester } = await prepare([USELESS, GREEDY, `Sure! "${GOOD}"`]);
  const result = await suggester.run(NEVER);

  expect(result).toMatchObject({
    status: 'done',
    baseline: { passed: 4, answered: 12, failures: 8 },
    candidates: [
      { text: USELESS, score: null, rejection: 'It does no better on the failing cases.' },
      { text: GREEDY, score: { passed: 8, broken: { length: 4 } } },
      { text: GOOD, score: { passed: 12, broken: [] } },
    ],
    best: { round: 3, description: GOOD, tokens: { before: 2, after: 19 } },
    gain: {
      before: { passed: 4, answered: 12, own: { passed: 0, answered: 8 } },
      after: { passed: 12, answered: 12, own: { passed: 8, answered: 8 } },
      verdict: 'better',
    },
    spent: {
      writer: { requests: 3, inputTokens: 30, outputTokens: 15 },
      model: { requests: 12 + 8 + 12 + 12 + 24, inputTokens: 680 },
    },
  });
  expect(summaryOf(result)).toMatch(/^The rewrite is better: \+67 points \(.+\) on 12 held-out/);
  expect(requestsSent(result)).toBe(model.requests.length + writer.requests.length);

  const heldOut = task.heldOut.map(promptOf);
  const askedHeldOut = model.requests.filter((request) => heldOut.includes(userTextOf(request)));
  expect(askedHeldOut).toEqual(model.requests.slice(-24));
  expect(new Set(askedHeldOut.map(weatherDescriptionIn))).toEqual(new Set(['Get weather', GOOD]));

  const [first, , third] = writer.requests.map(userTextOf);
  expect(first).toContain('- search_web: Searches the web.');
  expect(first).toMatch(/umbrella in \w+\?" \(it called search_web\)/);
  expect(third).toContain('was rejected. It does no better');
  expect(third).toContain(`"${GREEDY}" got 8 of 12 right; the present description gets 4.`);
  expect(third).toMatch(/Wrong with it: "Find an article about \w+\." \(this needs search_web\)/);
});

test.each([1, 2, 3])('no held-out prompt reaches the writer, with seed %i', async (seed) => {
  const cases = [...WEATHER_CASES, ...WEATHER_CASES.slice(0, 6)];
  const greedy = (_: unknown, index: number) => `${GREEDY} Take ${index}.`;
  const { writer, task, suggester } = await prepare(greedy, { cases, seed, rounds: 2 });
  const result = await suggester.run(NEVER);

  const seen = writer.requests.map(({ raw }) => raw).join('\n');
  expect(task.heldOut.length).toBeGreaterThanOrEqual(12);
  expect(task.heldOut.map(promptOf).filter((prompt) => seen.includes(prompt))).toEqual([]);
  expect(task.search.map(promptOf).filter((prompt) => !seen.includes(prompt))).toEqual([]);
  // Every round was scored in full, which is the most that a search can send.
  expect(requestsSent(result)).toBe(result.mostRequests);
});

test('a rewrite that only fits the search cases is reported as worse', async () => {
  let searched: string[] = [];
  const { task, suggester } = await prepare([GOOD], {
    decide(request) {
      const fits = weatherDescriptionIn(request) === GOOD;
      const isRight = fits === searched.includes(userTextOf(request));
      return { calls: [{ name: isRight ? 'get_weather' : 'search_web' }] };
    },
    cases: WEATHER_CASES.slice(0, 16),
  });
  searched = task.search.map(promptOf);
  const result = await suggester.run(NEVER);
  expect(result.candidates[0]?.score?.change).toBe(1);
  expect(result.gain).toMatchObject({ verdict: 'worse', difference: { value: -1 } });
});

test('says when nothing fails, when nothing helps, and when nothing is held out', async () => {
  const passing = await prepare([], { cases: WEATHER_CASES.slice(16) });
  expect(summaryOf(await passing.suggester.run(NEVER))).toMatch(/^Nothing to fix/);
  expect(passing.writer.requests).toEqual([]);

  const cases = WEATHER_CASES.slice(12);
  const hopeless = await prepare(['', GREEDY, GREEDY], { cases, rounds: 3 });
  const none = await hopeless.suggester.run(NEVER);
  expect(none).toMatchObject({ best: null, gain: null, candidates: { length: 3 } });
  expect(summaryOf(none)).toBe('No rewrite beat the present description.');
  expect(hopeless.model.requests).toHaveLength(6 + 6);

  const few = await prepare([GOOD], { cases: WEATHER_CASES.slice(0, 2) });
  const unmeasured = await few.suggester.run(NEVER);
  expect(unmeasured).toMatchObject({ best: { description: GOOD }, gain: null, heldOutCases: 0 });
  expect(summaryOf(unmeasured)).toContain('no gain is claimed');
});

test('failed requests stop the search with their cause, and are never taken for passes', async () => {
  const refusal = { status: 400, text: 'No such model' };
  for (const cases of [WEATHER_CASES, WEATHER_CASES.slice(0, 2)]) {
    const { suggester } = await prepare([GOOD], { cases, decide: () => refusal });
    const result = await suggester.run(NEVER);
    expect(outcomeOfSearch(result)).toBe('stopped');
    expect(result.problem).toContain('No such model');
  }

  const mute = await (await prepare([refusal])).suggester.run(NEVER);
  expect(mute.problem).toMatch(/^The writer's request failed\..*No such model/);

  const tired = await (await prepare([GREEDY, refusal])).suggester.run(NEVER);
  expect(tired).toMatchObject({ status: 'done', gain: { verdict: 'unclear' } });
  expect(tired.caveats.at(-1)?.message).toContain('The rounds ended early');
});

test('cancelling keeps the best so far, and claims no gain', async () => {
  const cancel = new AbortController();
  const { suggester } = await prepare((_request, index) => {
    if (index === 0) return GREEDY;
    cancel.abort();
    return { stall: true };
  });
  const result = await suggester.run(cancel.signal);
  expect(result).toMatchObject({ status: 'cancelled', best: { description: GREEDY }, gain: null });
  expect(summaryOf(result)).toContain('no gain is claimed');
});

test('a secret reaches neither the writer nor the result', async () => {
  const secret = 'tok-5f1c9a7e2b';
  const cases = [{ prompt: `Umbrella for ${secret}? An umbrella?`, expect: 'get_weather' }];
  const { writer, suggester } = await prepare([GOOD], { cases, secrets: [secret] });
  const result = await suggester.run(NEVER);
  expect(result.candidates[0]?.score?.fixed).toHaveLength(1);
  expect(JSON.stringify([result, writer.requests[0]?.raw])).not.toContain(secret);
});

test('the stand-in is refused as the writer', async () => {
  const { task } = await prepare([]);
  expect(() => new Suggester(task, { model: { api: 'builtin' } }, new Variables())).toThrow(
    'builtin (not a language model) cannot write',
  );
});
