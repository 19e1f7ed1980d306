import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Override } from '../../shared/tokens/cost.ts';
import type { EventDraft } from '../../shared/trace/event.ts';
import { exchange, timed } from '../../shared/trace/testing/events.ts';
import { textMessage } from '../../shared/trace/message.ts';
import { scratchFile, scratchFolder, scratchStore } from '../testing/scratch.ts';
import { priceFilePath, readUserPrices, saveUserPrices } from './price-file.ts';
import { pricingOf } from './price-list.ts';
import { traceCost } from './trace-cost.ts';

// These addresses are only matched as text. Nothing is contacted.
const OPENAI = 'https://api.openai.com/v1';
const LOCAL = 'http://127.0.0.1:8080/v1';
const USAGE = { inputTokens: 1_000_000, cachedTokens: 400_000, outputTokens: 100_000 };
const AT = Date.parse('2025-06-01');

async function charge(name: string, baseUrl: string, overrides: Override[] = [], usage = USAGE) {
  return (await pricingOf({ api: 'chat', name, baseUrl }, { overrides, problem: null })).charge(
    usage,
    AT,
  );
}

test('a hosted model costs its list price, and less for cached tokens', async () => {
  // $2.50 in, $1.25 cached and $10 out.
  expect(await charge('gpt-4o', OPENAI)).toBeCloseTo(1.5 + 0.5 + 1);
  expect(await charge('gpt-4o', OPENAI, [], { ...USAGE, cachedTokens: 9e9 })).toBeCloseTo(1.25 + 1);
});

test.each([
  ['no-such-model', OPENAI],
  ['gpt-4o', LOCAL],
  ['gpt-4o', 'https://localhost/via/generativelanguage.googleapis.com'],
  ['gpt-4o', 'https://models.example/v1'],
  ['gpt-4o', 'https://api.openai.com.example/v1'],
  ['gpt-4o', 'not an address'],
])('%s at %s has no price', async (name, address) => {
  expect(await charge(name, address)).toBeNull();
});

test("the user's price comes first, that for an address before that for any", async () => {
  const overrides = [
    { model: 'GPT-4o', address: null, rates: { input: 1, output: 2 } },
    { model: 'gpt-4o', address: `${LOCAL}/`, rates: { input: 1, cachedInput: 0, output: 0 } },
    { model: 'builtin (not a language model)', address: null, rates: { input: 1, output: 1 } },
  ];
  expect(await charge('gpt-4o', OPENAI, overrides)).toBeCloseTo(1.2);
  expect(await charge('gpt-4o', LOCAL, overrides)).toBeCloseTo(0.6);
  const standIn = await pricingOf({ api: 'builtin', name: 'gpt-4o' }, { overrides, problem: null });
  expect(standIn.charge(USAGE, AT)).toBeNull();
});

test('each call is priced with the model in force, at the address that its request went to', async () => {
  const store = await scratchStore();
  const id = await store.create({ title: 'Two models', agentPath: null, rerunOf: null });
  const at = (baseUrl: string, earlier: string[]) =>
    exchange(
      'Hi',
      'Hello',
      earlier.map((text) => textMessage('user', text)),
    ).map((event): EventDraft => {
      if (event.type === 'http.request') return { ...event, url: `${OPENAI}/chat/completions` };
      if (event.type !== 'run.started') return event;
      return { ...event, agent: { model: { api: 'chat', name: 'gpt-4o', baseUrl } } };
    });
  await store.append(id, timed([...at('${ADDRESS}', []), ...at(LOCAL, ['Hi'])], AT));
  const steps = await store.steps(id);
  expect(await traceCost(store, id, steps, { overrides: [], problem: null })).toMatchObject({
    total: { usd: expect.closeTo((7 * 2.5 + 3 * 10) / 1e6, 10), complete: false },
    calls: [{ step: 'model-0' }],
    models: [
      { address: OPENAI, source: 'library' },
      { address: LOCAL, source: 'none' },
    ],
  });
  expect(
    (await traceCost(store, id, steps, { overrides: [], problem: 'Broken' })).total,
  ).toBeNull();
});

test.each([
  ['responses', `${LOCAL}/responses`, LOCAL],
  ['anthropic', 'http://127.0.0.1:8080/v1/messages', 'http://127.0.0.1:8080'],
] as const)('on %s too, an address in a variable finds its price', async (api, url, address) => {
  const store = await scratchStore();
  const id = await store.create({ title: api, agentPath: null, rerunOf: null });
  const events = exchange('Hi', 'Hello', []).map((event): EventDraft => {
    if (event.type === 'http.request') return { ...event, url };
    if (event.type !== 'run.started') return event;
    return { ...event, agent: { model: { api, name: 'own', baseUrl: '${ADDRESS}' } } };
  });
  await store.append(id, timed(events, AT));
  const overrides = [{ model: 'own', address, rates: { input: 1, output: 1 } }];
  const cost = await traceCost(store, id, await store.steps(id), { overrides, problem: null });
  expect(cost.models).toMatchObject([{ address, source: 'override' }]);
});

test('prices are saved and read back under any name, and comments stay', async () => {
  const fresh = priceFilePath(scratchFolder());
  const overrides = ['__proto__', 'constructor'].map((model) => ({
    model,
    address: null,
    rates: { input: 1, output: 2 },
  }));
  expect(await readUserPrices(fresh)).toEqual({ overrides: [], problem: null });
  await saveUserPrices(fresh, overrides);
  expect(await readUserPrices(fresh)).toEqual({ overrides, problem: null });

  const text =
    '\uFEFF{\r\n  "*": {\r\n    // Our contract\r\n    "m": { "input": 1, "output": 2 },\r\n  },\r\n}';
  const written = scratchFile('prices.json', Buffer.from(text, 'utf16le'));
  const changed = [
    { model: 'm', address: null, rates: { input: 3, output: 2 } },
    { model: 'm', address: LOCAL, rates: { input: 0, output: 0 } },
  ];
  await saveUserPrices(written, changed);
  expect((await readUserPrices(written)).overrides).toEqual(changed);
  expect(readFileSync(written, 'utf8')).toContain('// Our contract');
  await expect(saveUserPrices(written, [...changed, ...changed])).rejects.toThrow(
    'm has two prices',
  );
});

test.each([
  ['{"*": ', /not valid JSON.*line 1/],
  ['[]', /should look like/],
  ['{"gpt-4o": {"input": 1, "output": 2}}', /"gpt-4o" should be an address that holds models/],
  ['{"*": {"m": {"input": -1, "output": "2"}}}', /m: input: .*output: /],
  ['{"*": {"m": {"input": 1, "output": 2, "cached": 1}}}', /"cached"/],
  ['{"localhost:80": {"m": {"input": 1, "output": 2}}}', /not an http or https address/],
])('the file %s is refused with its cause, and never written over', async (text, cause) => {
  const path = scratchFile('prices.json', text);
  expect((await readUserPrices(path)).problem).toMatch(cause);
  await expect(saveUserPrices(path, [])).rejects.toThrow(cause);
  expect(readFileSync(path, 'utf8')).toBe(text);
});
