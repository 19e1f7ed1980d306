import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startScriptedModel } from '../../src/main/models/testing/scripted-model.ts';
import {
  chooseByDescription,
  GOOD,
  userTextOf,
  WEATHER_CASES,
} from '../../src/main/suggestions/testing/weather-suite.ts';
import { scratchFile, scratchFolder } from '../../src/main/testing/scratch.ts';
import { promptOf } from '../../src/shared/suggestion/prompts.ts';
import { chatTool } from '../../src/shared/suggestion/testing/plans.ts';
import { readCorpus } from './corpus.ts';
import { Journal } from './journal.ts';
import { measure } from './measure.ts';
import { report } from './report.ts';

const tools = [
  chatTool('get_weather', 'Tells you about umbrella weather.'),
  chatTool('search_web', 'Searches the web.'),
];
const lines = WEATHER_CASES.map(({ prompt, expect: expected }) =>
  JSON.stringify({ prompt, tools, expected_tool: expected }),
);

test('compares the three texts on the held-out cases, and sends no request twice', async () => {
  await using model = await startScriptedModel((request) =>
    request.body.tools ? chooseByDescription(request) : GOOD,
  );
  const corpus = await readCorpus(scratchFile('corpus.jsonl', `\uFEFF${lines.join('\r\n\r\n')}`));
  const file = join(scratchFolder(), 'journal.jsonl');
  const run = () =>
    measure(corpus, { model: model.settings, journal: new Journal(file), say() {} });

  const measurement = await run();
  const text = report(measurement, (description) => description.split(' ').length);
  expect(text).toMatch(/12 held out \| Original +\| 12 of 12 .* 8 +\|/);
  expect(text).toMatch(/12 held out \| Degraded +\| 4 of 12 .* 6 +\|/);
  expect(text).toMatch(/All 24 +\| Degraded +\| 8 of 24 /);
  expect(text).toMatch(/Degraded → suggested \| \+67 points .*\| 8 +\| 0 +\| better/);
  expect(text).toContain('Kept: get_weather. Writing and scoring took 13 requests');
  expect(model.requests).toHaveLength(24 + 24 + 13 + 12);
  const written = model.requests
    .filter(({ body }) => !body.tools)
    .map(userTextOf)
    .join('\n');
  expect(measurement.heldOut.filter((each) => written.includes(promptOf(each)))).toEqual([]);

  appendFileSync(file, '{"key": "cut off by a cra');
  expect((await run()).held).toEqual(measurement.held);
  expect(model.requests).toHaveLength(73);
});

test('a corpus whose cases offer different tools is refused', async () => {
  const other = JSON.stringify({ prompt: 'Hi', tools: tools.slice(1), expected_tool: null });
  await expect(readCorpus(scratchFile('corpus.jsonl', `${lines[0]}\n${other}`))).rejects.toThrow(
    'must list the same tools',
  );
});
