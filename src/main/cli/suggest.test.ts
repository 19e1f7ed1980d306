import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  chooseByDescription,
  GOOD,
  USELESS,
  WEATHER_CASES,
} from '../suggestions/testing/weather-suite.ts';
import { scratchFile, scratchFolder } from '../testing/scratch.ts';
import { commandsIn, EXAMPLE_AGENT, scriptedAgent } from './testing/commands.ts';

const suiteFor = (agent: string, cases = WEATHER_CASES) =>
  scratchFile('suite.json', JSON.stringify({ agent, cases }));
const tool = ['--tool', 'get_weather'];

test('suggest reports the held-out gain, adds to an edits file and leaves the agent alone', async () => {
  const { agent } = await scriptedAgent((request) =>
    request.body.tools ? chooseByDescription(request) : GOOD,
  );
  const agentText = readFileSync(agent, 'utf8');
  const suite = suiteFor(agent);
  const edits = scratchFile('edits.json', '{\n  // Mine\n  "calculator": { "hidden": true }\n}\n');
  const { run, json } = commandsIn();

  const { status, stdout, stderr } = await run('suggest', suite, ...tool, '-o', edits);
  expect(status).toBe(0);
  expect(stderr).toMatch(/^12 search cases, 12 held out\. At most 88 requests, ≈[\d.]+k tokens in/);
  expect(stdout).toContain(`- Get weather\n+ ${GOOD}\nDescription: 2 → 19 tokens`);
  expect(stdout).toMatch(/Spent: 49 requests, 490 tokens in[^]*The rewrite is better: \+67 points/);
  expect(readFileSync(edits, 'utf8')).toContain('// Mine');
  expect(readFileSync(agent, 'utf8')).toBe(agentText);

  const empty = scratchFile('empty', '');
  expect(await json('suggest', suite, ...tool, '--rounds', '1', '-o', empty)).toMatchObject({
    outcome: 'better',
    edits: { get_weather: { description: GOOD } },
    gain: { after: { passed: 12 } },
  });
  expect(JSON.parse(readFileSync(empty, 'utf8'))).toEqual({ get_weather: { description: GOOD } });
  expect(JSON.parse(readFileSync(edits, 'utf8').replace('// Mine', ''))).toEqual({
    calculator: { hidden: true },
    get_weather: { description: GOOD },
  });
});

const fewCases = () => suiteFor(EXAMPLE_AGENT, WEATHER_CASES.slice(0, 2));

test.each([
  ['cannot write. Name an agent that has one with --writer FILE', () => [fewCases()]],
  ['is not a valid edits file', () => [fewCases(), '-o', fewCases()]],
  ['Cannot write', () => [fewCases(), '-o', join(scratchFolder(), 'missing', 'edits.json')]],
  ['has no cases', () => [suiteFor(EXAMPLE_AGENT, [])]],
])('suggest refuses before it searches: %s', async (message, args) => {
  expect(await commandsIn().run('suggest', ...args(), ...tool)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test('suggest sends nothing in a dry run, and writes no file without a rewrite', async () => {
  const { model, agent: writer } = await scriptedAgent(() => USELESS);
  const output = join(scratchFolder(), 'edits.json');
  const { json } = commandsIn();
  const asked = ['suggest', fewCases(), ...tool, '--writer', writer, '--rounds', '1', '-o', output];
  expect(await json(...asked, '--dry-run')).toMatchObject({ heldOutCases: 0, mostRequests: 5 });
  expect(model.requests).toEqual([]);

  expect(await json(...asked)).toMatchObject({ outcome: 'no-improvement', edits: null });
  expect(existsSync(output)).toBe(false);
});
