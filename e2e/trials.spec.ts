import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  startScriptedModel,
  type ScriptedModel,
  type ScriptedReply,
  type ScriptedRequest,
} from '../src/main/models/testing/scripted-model.ts';
import type { Agent, ModelSettings } from '../src/shared/agent/agent.ts';
import { App } from './pages/app.ts';
import { Inspector } from './pages/inspector.ts';
import { ToolsPage } from './pages/tools.ts';
import { Trials } from './pages/trials.ts';
import { Core, test as base, expect } from './support/core.ts';

const PROMPT = 'Should I bring an umbrella in Tokyo?';
const BETTER = 'Get the weather in a city: whether it will rain and an umbrella is needed.';
const SEARCH = { calls: [{ name: 'search_web', arguments: { query: 'umbrella Tokyo' } }] };
const WEATHER = { calls: [{ name: 'get_weather', arguments: { city: 'Tokyo' } }] };

const test = base.extend<{ app: App; trials: Trials }>({
  app: ({ page }, provide) => provide(new App(page)),
  trials: ({ page }, provide) => provide(new Trials(page)),
});

const isEdited = ({ raw }: ScriptedRequest) => raw.includes(BETTER);

/** Answers the recorded run with a wrong choice, and every later request as `sample` says. */
function startModel(sample: (request: ScriptedRequest) => ScriptedReply): Promise<ScriptedModel> {
  return startScriptedModel((request, index) => [SEARCH, 'Maybe.'][index] ?? sample(request));
}

async function record(core: Core, model: ModelSettings) {
  const path = join(core.folder, 'scripted.agent.json');
  const mcpServers = { example: { command: 'loopscope', args: ['example-server'] } };
  writeFileSync(path, JSON.stringify({ name: 'Scripted', model, mcpServers }));
  const { id } = await core.json<{ id: string }>('run', path, PROMPT);
  return { id, readAgent: (): Agent => JSON.parse(readFileSync(path, 'utf8')) };
}

async function setUpFirstCall(trials: Trials, traceUrl: string): Promise<void> {
  const inspector = new Inspector(trials.page);
  await inspector.open(traceUrl);
  await inspector.select(/^Model call/);
  await inspector.action('Try an edit').click();
  await expect(trials.decision).toContainText('search_web');
}

test('an edit is measured, read, saved and still there after a restart', async ({
  core,
  page,
  app,
  trials,
}) => {
  await app.open(core);
  await app.goTo('Trials');
  await trials.button("Fix the example's wrong choice").click();
  await expect(trials.decision).toContainText(PROMPT);
  await expect(trials.expected).toHaveValue('get_weather');
  await expect(trials.field('Temperature')).toHaveValue('0.7');
  await expect(trials.sampling).toContainText(/40 requests · ≈[\d.]+k tokens in/);
  await expect(trials.caveats).toContainText('send the same request');

  await trials.editor.typeDescription(BETTER);
  await expect(trials.caveats).not.toContainText('send the same request');
  await page.reload();
  await expect(trials.editor.changes).toContainText('an umbrella is needed');

  await trials.field('Samples per arm').fill('1001');
  await trials.start();
  await expect(trials.sampling).toContainText('Give a whole number from 1 to 1,000.');
  await trials.field('Samples per arm').fill('');
  await trials.field('Requests at once').fill('10');
  await trials.run('dblclick');
  await expect(trials.verdicts).toContainText('After is better than Before: it called get_weather');
  await expect(trials.verdicts.getByRole('figure')).toHaveAccessibleName(/\+\d+ points \(\+\d+ to/);
  await expect(trials.caveats).toContainText('not a language model');
  await expect(trials.differences.locator('ins').last()).toContainText('umbrella');
  await expect(trials.figure('After', 'Tool tokens')).toHaveText(/\d \+\d+$/);
  await expect(trials.marks('After')).toHaveCount(20);

  await trials.marks('After').first().focus();
  await page.keyboard.press('Enter');
  await page.keyboard.press('ArrowRight');
  await expect(trials.sample).toContainText('After, sample 2 of 20');
  await trials.sample.getByRole('button', { name: 'Request body' }).click();
  await expect(trials.sample).toContainText(BETTER);
  await page.keyboard.press('Escape');
  await expect(trials.sample).toBeHidden();
  await expect(trials.marks('After').nth(1)).toBeFocused();

  await trials.button('Save to Weather example').click();
  await expect(trials.differences).toContainText('Weather example has this edit');

  const verdict = await trials.verdicts.textContent();
  await core.restart();
  await app.open(core);
  await app.goTo('Trials');
  await expect(trials.list).toHaveText([/\d+\/20 → \d+\/20 .*Better/]);
  await trials.list.getByRole('button').click();
  await expect(trials.verdicts).toHaveText(verdict ?? '');
  await trials.button('Open the trace').click();
  await expect(app.title).toHaveText(PROMPT);
  await page.goBack();
  await trials.button('Delete the trial').click();
  await expect(app.sidebar).toContainText('No trials yet');

  await app.goTo('Tools');
  await new ToolsPage(page).open('get_weather', 'History');
  await expect(page.getByLabel('Note on v2')).toHaveValue(/^Trial: better, \+\d+ points.*builtin/);
});

test('failures, a meaningless verdict, formats and stopping are told as they are', async ({
  core,
  page,
  trials,
}) => {
  test.slow();
  let sample = (request: ScriptedRequest): ScriptedReply => (isEdited(request) ? WEATHER : SEARCH);
  await using model = await startModel((request) => sample(request));
  const { id, readAgent } = await record(core, { ...model.settings, params: { temperature: 0 } });
  await setUpFirstCall(trials, core.traceUrl(id));

  await test.step('temperature 0 gives no verdict, however the samples look', async () => {
    await trials.start();
    await expect(trials.expected).toHaveAccessibleDescription('Choose what the model should do.');
    await expect(trials.expected).toBeFocused();
    await trials.expected.selectOption('get_weather');
    await trials.editor.typeDescription(BETTER);
    await trials.field('Samples per arm').fill('10');
    await expect(trials.caveats).toContainText('the model repeats one answer');
    await trials.run();
    await expect(trials.choices('After')).toHaveText(['get_weather10', 'search_web0']);
    await expect(trials.verdicts).toContainText('No verdict');
    await expect(trials.verdicts).not.toContainText(/better|points/i);
    await expect(trials.list).toHaveText([/0\/10 → 10\/10 .*No verdict/]);
  });

  await test.step('failed requests and bad arguments are counted apart', async () => {
    const special: ScriptedReply[] = [
      { status: 400, text: 'The prompt was <b>filtered</b>' },
      { calls: [{ name: 'get_weather', arguments: { units: 'kelvin' } }] },
      'Take one anyway.',
    ];
    sample = (request) => (isEdited(request) ? (special.shift() ?? WEATHER) : SEARCH);
    const sent = model.requests.length;
    await trials.button('Edit and try again').click();
    await trials.button('Use temperature 0.7').click();
    await trials.pickTool('delete_notes');
    await trials.armsEditor.getByLabel('Hide this tool').check();
    await trials.sampling.getByLabel('Shuffle the tool order').check();
    await trials.run();

    const bodies = model.requests.slice(sent).map(({ body }) => body);
    expect(bodies.map(({ temperature }) => temperature)).toEqual(Array(20).fill(0.7));
    expect(new Set(bodies.map(({ tools }) => tools?.[0]?.function.name)).size).toBeGreaterThan(2);
    await expect(trials.verdicts).toContainText('in 8 of 9 samples, against 0 of 10');
    await expect(trials.choices('After')).toHaveText(['get_weather8', 'search_web0', 'No tool1']);
    await expect(trials.figure('After', 'Failed requests')).toHaveText('1');
    await expect(trials.figure('After', 'Valid arguments')).toHaveText('7 of 8');
    await trials.marks('After', 'Request failed').click();
    await expect(trials.sample).toContainText('The prompt was <b>filtered</b>');
    await trials.marks('After', 'invalid arguments').click();
    await expect(trials.sample.locator('[data-invalid="true"]')).toHaveText([/kelvin/, /city/]);

    await trials.button('Save to Scripted').click();
    await expect(trials.differences).toContainText('Scripted has this edit');
    expect(readAgent().edits).toEqual({
      get_weather: { description: BETTER },
      delete_notes: { hidden: true },
    });
  });

  await test.step('each format and a system prompt get an arm', async () => {
    sample = ({ raw, body }) => {
      if (body.tools) return raw.includes('Prefer weather tools') ? WEATHER : SEARCH;
      return raw.includes('action_input')
        ? 'Action:\n```json\n{"action": \n```'
        : 'Thought: Rain?\nAction: get_weather\nAction Input: {"city": "Tokyo"}';
    };
    await trials.button('Edit and try again').click();
    await trials.button('Compare the formats').click();
    await trials.button('Add an arm').click();
    await trials.showAspect('System prompt');
    await page.getByLabel("This arm's system prompt").fill('Prefer weather tools.');
    await trials.button('After B').click();
    await trials.showAspect('Model');
    await trials.button('Remove the arm After B').click();
    await trials.run();

    await expect(trials.verdicts).toHaveText([
      /ReAct is better than Before/,
      /Structured chat is not clearly better or worse/,
      /After is better than Before/,
    ]);
    await expect(trials.figure('ReAct', 'Parse failures')).toHaveText('0');
    await expect(trials.figure('Structured chat', 'Parse failures')).toHaveText('10');
    await trials.marks('ReAct').first().click();
    await expect(trials.sample.locator('mark[data-role="action"]')).toHaveText('get_weather');
  });

  await test.step('a wait is shown, and stopping keeps what came', async () => {
    const first: ScriptedReply[] = Array(14).fill(SEARCH);
    sample = () => first.pop() ?? { status: 429, headers: { 'retry-after': '55' } };
    await trials.button('Edit and try again').click();
    await trials.field('Requests at once').fill('1');
    await trials.start();
    await expect(page.getByText('The server asked for a wait')).toBeVisible();
    await expect(page.getByRole('progressbar')).toHaveAttribute('value', '14');
    await expect(trials.verdicts).toHaveCount(0);
    await trials.button('Stop and keep').click();
    await expect(trials.caveats).toContainText('Only 14 of 40 requests came back');
    await expect(page.getByRole('button', { name: /^Sample \d/ })).toHaveCount(14);
    await expect(trials.list).toHaveCount(4);
  });

  await test.step('a trial that loses its process keeps its samples', async () => {
    const first: ScriptedReply[] = Array(3).fill(SEARCH);
    sample = () => first.pop() ?? { stall: true };
    await trials.button('Edit and try again').click();
    await trials.start();
    await expect(page.getByRole('progressbar')).toHaveAttribute('value', '3');
    await core.restart('SIGKILL');
    await expect(trials.caveats).toContainText('The trial was interrupted');
    await expect(page.getByRole('button', { name: /^Sample \d/ })).toHaveCount(3);
    await expect(trials.verdicts.last()).toContainText('nothing to compare');
  });
});

test("an imported trace's model is asked only once the user accepts it", async ({
  core,
  page,
  trials,
}) => {
  await using model = await startModel(() => WEATHER);
  const file = join(core.folder, 'shared.json');
  const elsewhere = new Core();
  for (const { env } of [core, elsewhere]) Object.assign(env, { TRIAL_KEY: 'key-for-the-trial' });
  await core.restart();
  try {
    const { id } = await record(elsewhere, { ...model.settings, apiKeyEnv: 'TRIAL_KEY' });
    expect((await elsewhere.cli('export', id, '-o', file)).status).toBe(0);
  } finally {
    await elsewhere.dispose();
  }
  const { traces } = await core.json<{ traces: { id: string }[] }>('import', file);
  await setUpFirstCall(trials, core.traceUrl(traces[0]?.id ?? ''));
  const consent = page.getByRole('region', { name: 'Where to send the requests' });
  await expect(consent).toContainText(model.baseUrl);
  await expect(consent).toContainText('TRIAL_KEY');
  await trials.expected.selectOption('get_weather');
  await trials.editor.typeDescription(BETTER);
  await trials.field('Samples per arm').fill('2');
  await trials.start();
  await expect(trials.sampling.getByRole('alert')).toContainText("Accept the model's address");

  await consent.getByRole('combobox').selectOption({ label: 'Weather example' });
  await trials.run();
  expect(model.requests).toHaveLength(2);

  await trials.button('Edit and try again').click();
  await trials.button('Before').click();
  await trials.button('Use the recorded model').click();
  await trials.button('Accept this address and key').click();
  await trials.button('Add an arm').click();
  await trials.showAspect('Model');
  await page.getByLabel('Agent whose model this arm takes').selectOption('Weather example');
  await trials.run();
  expect(model.requests).toHaveLength(6);
  await expect(trials.choices('Before').first()).toHaveText('get_weather2');
  await expect(trials.choices('builtin (not a language model)').last()).toHaveText('search_web2');

  await trials.button('Save to an agent…').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Agent').selectOption({ label: 'Weather example' });
  await expect(dialog).toContainText('an umbrella is needed');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(trials.differences).toContainText('Weather example has this edit');
});
