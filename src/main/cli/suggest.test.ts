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

  expect(await json('suggest', suite, ...tool, '--rounds', '1')).toMatchObject({
    outcome: 'better',
    edits: { get_weather: { description: GOOD } },
    gain: { after: { passed: 12 } },
  });
  expect(JSON.parse(readFileSync(edits, 'utf8').replace('// Mine', ''))).toEqual({
    calculator: { hidden: true },
    get_weather: { description: GOOD },
  });
});

test('suggest names each mistake before it sends anything, and writes no file without a rewrite', async () => {
  const { model, agent: writer } = await scriptedAgent(() => USELESS);
  const suite = suiteFor(EXAMPLE_AGENT, WEATHER_CASES.slice(0, 2));
  const output = join(scratchFolder(), 'edits.json');
  const { run, json } = commandsIn();
  const mistakes = [
    [[suite, ...tool], /cannot write\. Name an agent that has one with --writer FILE/],
    [[suite, '--tool', 'weather', '--writer', writer], /No case offers a tool "weather"/],
    [[suite, ...tool, '--writer', writer, '-o', suite], /is not a valid edits file/],
    [[suite, ...tool, '--writer', writer, '-o', join(output, 'x')], /Cannot write/],
    [[suiteFor(EXAMPLE_AGENT, []), ...tool], /has no cases/],
  ] as const;
  for (const [args, message] of mistakes) {
    expect(await run('suggest', ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  }
  const asked = ['suggest', suite, ...tool, '--writer', writer, '--rounds', '1', '-o', output];
  expect(await json(...asked, '--dry-run')).toMatchObject({ heldOutCases: 0, mostRequests: 5 });
  expect(model.requests).toEqual([]);

  expect(await json(...asked)).toMatchObject({ outcome: 'no-improvement', edits: null });
  expect(existsSync(output)).toBe(false);
});
