import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '../src/main/models/testing/scripted-model.ts';
import { App } from './pages/app.ts';
import { Debug } from './pages/debug.ts';
import { Graph } from './pages/graph.ts';
import { expect, test } from './support/core.ts';

const weather = (city: string) => `Action: get_weather\nAction Input: {"city": "${city}"}`;

test('a ReAct run stops on a finding, an error and after a tool, and forks to another model', async ({
  core,
  page,
}) => {
  const [app, debug, graph] = [new App(page), new Debug(page), new Graph(page)];
  await using model = await startScriptedModel([
    'Final Answer: Unused.',
    `${weather('Oslo')}\nObservation: sun`,
    'Action: made_up\nAction Input: {}',
    'Final Answer: First.',
    'Final Answer: Second.',
  ]);
  const agent = join(core.folder, 'scripted.agent.json');
  const mcpServers = { example: { command: 'loopscope', args: ['example-server'] } };
  const settings = { name: 'Scripted', model: model.settings, format: 'react', mcpServers };
  writeFileSync(agent, JSON.stringify(settings));
  // A run adds the agent to the app's list.
  await core.cli('run', agent, 'Hello');
  const lastSent = () => model.requests.at(-1)?.body.messages.at(-1)?.content;

  await app.open(core);
  await debug.breakpointsButton.click();
  await debug.addBreakpoint('On an error');
  await debug.addBreakpoint('On a finding');
  await debug.addBreakpoint('After a tool', 'get_weather');
  await debug.breakpoints.getByRole('button', { name: 'Done' }).click();
  await app.startRun('Rain?', { agent: 'Scripted' });

  await debug.waitForPause('after the model call');
  await expect(debug.pause.root).toContainText('On a finding');
  await debug.pause.field('Reply text').fill(weather('Paris'));
  await page.keyboard.press('F8');

  await debug.waitForPause('after get_weather');
  await expect(debug.pause.field('Result of get_weather')).toHaveValue(/^Paris/);
  await debug.pause.field('Result of get_weather').fill('Hail.');
  await page.keyboard.press('F8');

  await debug.waitForPause('after made_up');
  await expect(debug.pause.root).toContainText('On an error');
  expect(lastSent()).toBe('Observation: Hail.');
  await page.keyboard.press('F8');

  await graph.node('Answer: First.').click();
  await debug.openFork();
  await debug.fork.showTab('Model and format');
  await debug.fork.root.getByLabel('Model name').fill('other');
  await debug.startFork();
  await expect(graph.node('Answer: Second.')).toBeVisible();
  expect(model.requests.at(-1)?.body.model).toBe('other');
});
