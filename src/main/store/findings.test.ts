import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FINDING_KINDS } from '../../shared/findings/registry.ts';
import {
  Captured,
  offered,
  resultMessage,
  toolEnded,
} from '../../shared/findings/testing/captured.ts';
import { foldTrace } from '../../shared/trace/fold.ts';
import { textMessage } from '../../shared/trace/message.ts';
import { RUN_STARTED } from '../../shared/trace/testing/events.ts';
import { installPath } from '../install-paths.ts';
import { scratchFolder } from '../testing/scratch.ts';
import { Database } from './database.ts';
import { openOperations, type Operations } from './operations.ts';

const RESULTS = [
  'Rain.',
  'Rain.',
  'Sun \ud83d',
  '{"error": "Denied"}',
  'Final Answer: yes',
  '<html><body>Hi</body></html>',
  'big '.repeat(9000),
  null,
];

const use = fc.record({
  name: fc.constantFrom('get_weather', 'get_weather', 'search_web', '__proto__'),
  result: fc.constantFrom(...RESULTS),
});

const MISHAPS: ((trace: Captured) => unknown)[] = [
  (trace) => trace.use({}).use({}).use({}),
  (trace) => trace.answer().user('More'),
  (trace) => trace.answer('Cut', 'length').user('More'),
  (trace) => trace.history.splice(2, 1),
  (trace) => trace.history.splice(1, 1, textMessage('user', 'Other')),
  (trace) => trace.history.splice(0, 1, textMessage('system', 'Be slow.')),
  (trace) => trace.history.push(resultMessage('stray', 'Lost')),
  (trace) => (trace.tools = [offered('get_weather', `Version ${trace.drafts.length}`)]),
  (trace) => trace.list('reconnect', [{ name: `t${trace.drafts.length}`, inputSchema: {} }]),
  (trace) => trace.add(toolEnded('tool-1', 'tool-1', 'Late')),
  (trace) => trace.add(...trace.drafts.slice(-2)),
  (trace) => trace.end('interrupted').add({ ...RUN_STARTED, cause: 'resume' } as never),
  (trace) => trace.add({ ...RUN_STARTED, cause: 'change' } as never),
];

const move = fc.oneof(
  fc
    .array(use, { minLength: 1, maxLength: 3 })
    .map((uses) => (trace: Captured) => trace.use(...uses)),
  fc.constantFrom(...MISHAPS),
);

function openScratch(): Operations {
  const store = openOperations(scratchFolder());
  onTestFinished(() => store.close());
  return store;
}

function add(store: Operations, trace: Captured, title = 'Untitled'): string {
  const id = store.create({ title, agentPath: null, rerunOf: null });
  store.append(id, trace.events());
  return id;
}

test('the tables and the fold agree: live, after an import and after a rebuild', () => {
  const [store, other] = [openScratch(), openScratch()];
  const codes = new Set<string>();
  const property = fc.property(
    fc.array(move, { minLength: 3, maxLength: 12 }),
    fc.integer({ min: 1, max: 9 }),
    fc.constantFrom('tools', 'react'),
    (moves, batchSize, format) => {
      const trace = new Captured(format);
      for (const play of moves) play(trace);
      const events = trace.answer().events();
      const expectFolded = (from: Operations, id: string, count = events.length) => {
        const { steps, totals } = foldTrace(events.slice(0, count));
        expect(from.steps(id)).toEqual(steps);
        expect(from.get(id)).toMatchObject(totals);
      };

      const id = store.create({ title: 'Any', agentPath: null, rerunOf: null });
      for (let start = 0; start < events.length; start += batchSize) {
        store.append(id, events.slice(start, start + batchSize));
        if (start % 3 === 0) expectFolded(store, id, start + batchSize);
      }
      expectFolded(store, id);
      expectFolded(other, other.import(Buffer.from(store.export(id).text), 'a', 'import').id);
      store.rebuild(id);
      expectFolded(store, id);

      const { findings } = store.report(id);
      expect(findings).toEqual(trace.findings());
      const { errors, warnings } = store.get(id);
      expect(findings.filter(({ severity }) => severity !== 'info')).toHaveLength(
        errors + warnings,
      );
      for (const { code } of findings) codes.add(code);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 30 });
  expect(codes.size).toBeGreaterThanOrEqual(14);
  expect([...codes].filter((code) => !FINDING_KINDS.has(code))).toEqual([]);
});

test('a result takes as many reads late in a trace as early', () => {
  const store = openScratch();
  const reads = [vi.spyOn(Database.prototype, 'get'), vi.spyOn(Database.prototype, 'all')];
  onTestFinished(() => reads.forEach((spy) => spy.mockRestore()));
  const rowsRead = (turns: number) => {
    const trace = new Captured();
    for (let turn = 0; turn < turns; turn++) trace.use({ args: { turn }, result: `${turns}` });
    const id = add(store, trace.use({ result: null }));
    for (const spy of reads) spy.mockClear();
    store.append(id, [{ ...toolEnded(`tool-${turns + 1}`, 'x', `End ${turns}`), at: null }]);
    return reads.flatMap((spy) => spy.mock.results.flatMap(({ value }) => value)).length;
  };
  expect(rowsRead(40)).toBe(rowsRead(2));
});

test('a page of changed steps holds all that one event changed', () => {
  const store = openScratch();
  const open = [1, 2, 3].map((count) => ({ args: { count }, result: null }));
  const trace = new Captured().use(...open).end('interrupted');
  const page = { id: add(store, trace), afterSeq: trace.drafts.length - 1, limit: 2 };
  expect(store.changedSteps(page)).toHaveLength(3);
});

test('findings filter the list, with a search too', () => {
  const store = openScratch();
  add(store, new Captured().use({}).answer(), 'Clean');
  add(store, new Captured().use({}).use({}).answer(), 'Repeats');
  add(store, new Captured().use({ name: 'nope' }).answer(), 'Unknown');
  add(store, new Captured().add(toolEnded('x', 'x', 'Stray')).answer(), 'Stray');
  const titles = (query: object) =>
    store.list({ limit: 9, offset: 0, ...query }).map(({ title }) => title);
  expect(titles({ severity: 'error' })).toEqual(['Stray', 'Unknown']);
  expect(titles({ severity: 'warning' })).toEqual(['Stray', 'Unknown', 'Repeats']);
  expect(titles({ finding: 'repeated-call' })).toEqual(['Repeats']);
  expect(titles({ finding: 'repeated-call', severity: 'error' })).toEqual([]);
  expect(titles({ severity: 'error', search: 'unknown' })).toEqual(['Unknown']);
  expect(titles({ finding: "' OR 1 --" })).toEqual([]);
  expect(store.findingCodes()).toEqual(
    ['repeated-call', 'result-without-call', 'unknown-tool'].map((code) => ({ code, traces: 1 })),
  );
});

test.each([
  ['arithmetic-react', []],
  ['read-file-tools', []],
  ['umbrella-structured', []],
  ['umbrella-tools', []],
  ['list-folder-structured', ['invented-observation', 'repeated-call', 'loop', 'step-limit']],
  ['weather-react', ['ignored-text', 'invented-observation', 'unknown-tool']],
])("a real model's recording %s has the findings %j", (name, codes) => {
  const store = openScratch();
  const bytes = readFileSync(installPath('resources', 'samples', `${name}.loopscope`));
  const { findings } = store.report(store.import(bytes, name, 'sample').id);
  expect(findings.map(({ code }) => code)).toEqual(codes);
});
