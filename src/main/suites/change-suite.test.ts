import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { SuiteCase } from '../../shared/suite/suite.ts';
import { scratchFile } from '../testing/scratch.ts';
import { addCases, changeCase, changeSettings, removeCase, createSuite } from './change-suite.ts';
import { parseSuiteText, readSuiteFile } from './suite-file.ts';
import { withCaseChanged, withCaseRemoved, withCasesAdded } from './suite-text.ts';

const one = { prompt: 'One', expect: 'a' };
const two = { prompt: 'Two', expect: null };
const COMMENTED = `{
  // Who is tested.
  "agent": "agent.json",
  "cases": [
    // The first.
    {"prompt":"One",   "expect":"a"} // Often fails.
  ]
}
`;

test('a new suite names its agent relatively, with a line for each case, message and tool', async () => {
  const agentPath = scratchFile('agent.json', '{"model": {"api": "builtin"}}');
  const path = join(dirname(agentPath), 'tests', 'a.suite.json');
  const kept: SuiteCase = { expect: 'a', messages: [{ role: 'user', content: 'Hi' }], tools: [] };
  expect(await createSuite(path, { name: 'A', agentPath, cases: [one, kept, one] })).toBe(2);
  expect(readFileSync(path, 'utf8')).toBe(`{
  "name": "A",
  "agent": "../agent.json",
  "cases": [
    { "prompt": "One", "expect": "a" },
    {
      "messages": [
        { "role": "user", "content": "Hi" }
      ],
      "expect": "a",
      "tools": []
    }
  ]
}
`);
  await expect(createSuite(path, { agentPath })).rejects.toThrow('exists already');
});

test('a change touches only its own text', async () => {
  const path = scratchFile('a.suite.json', COMMENTED);
  expect(await addCases(path, [one, two])).toBe(1);
  expect(readFileSync(path, 'utf8')).toContain(
    '"a"}, // Often fails.\n    { "prompt": "Two", "expect": null }\n  ]',
  );
  await removeCase(path, 1, two);
  expect(readFileSync(path, 'utf8')).toBe(COMMENTED);
  await changeCase(path, 0, one, { ...one, expect: null });
  expect(readFileSync(path, 'utf8')).toBe(COMMENTED.replace('"a"', 'null'));
});

test('what changed outside is kept, and a case that changed there is not overwritten', async () => {
  const path = scratchFile('a.suite.json', COMMENTED);
  const seen = { agent: 'agent.json' };
  writeFileSync(path, JSON.stringify({ ...seen, samples: 5, cases: [two, one] }));
  await Promise.all([
    changeCase(path, 0, one, { ...one, expect: 'b' }),
    changeSettings(path, seen, { ...seen, minPassRate: 0.5 }),
  ]);
  await expect(removeCase(path, 1, one)).rejects.toThrow('outside the app');
  expect((await readSuiteFile(path)).suite).toEqual({
    ...seen,
    samples: 5,
    minPassRate: 0.5,
    cases: [two, { ...one, expect: 'b' }],
  });
});

test('any changes to any layout give the right cases, and lose no comment', () => {
  const prompt = fc.string({ unit: fc.constantFrom(...'a",]}/*\\\n\u2028é') }).map((p) => `${p}?`);
  const suiteCase = fc.oneof(
    fc.record({ prompt, expect: fc.constantFrom('a', null) }),
    fc.record({ prompt, expect: fc.constant('a'), arguments: fc.record({ prompt }) }),
    prompt.map((content): SuiteCase => ({ messages: [{ role: 'user', content }], expect: 'a' })),
  );
  const layout = fc.constantFrom(
    COMMENTED,
    COMMENTED.replaceAll('\n', '\r\n').replaceAll('  ', '\t'),
    '{"agent":"a","cases":[/* Often, */]}',
    '{"cases":[{"prompt":"x","expect":null} /* Often, */ ,],"agent":"a"}',
  );
  const steps = fc.array(fc.tuple(fc.constantFrom('add', 'change', 'remove'), fc.nat(), suiteCase));
  const property = fc.property(layout, steps, (start, changes) => {
    let text: string = start;
    const { cases } = parseSuiteText(text, 'suite').suite;
    for (const [kind, number, written] of changes) {
      const at = number % cases.length;
      const was = cases[at];
      if (kind === 'add' || !was) {
        text = withCasesAdded(text, [written]);
        cases.push(written);
      } else if (kind === 'change') {
        text = withCaseChanged(text, at, was, written);
        cases[at] = written;
      } else {
        text = withCaseRemoved(text, at);
        cases.splice(at, 1);
      }
    }
    expect(parseSuiteText(text, 'suite').suite.cases).toEqual(cases);
    expect(text).toContain('Often');
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  [{ prompt: 'x' }, "case 2 (line 3), expect: give a tool's name, or null"],
  [{ expect: 'a' }, 'give either a prompt or messages'],
  [{ ...one, argumnets: {} }, 'argumnets'],
  [{ expect: 'a', messages: [{ role: 'tool', content: 'x' }] }, 'follows no call'],
  [
    { expect: 'a', messages: [{ role: 'assistant', tool_calls: [{ function: { name: 'f' } }] }] },
    'message 1 calls f, but no tool message answers that',
  ],
])('refuses the case %j', (bad, cause) => {
  const text = `{"agent": "a", "cases": [\n${JSON.stringify(one)},\n${JSON.stringify(bad)}]}`;
  expect(() => parseSuiteText(text, 'suite')).toThrow(cause);
});
