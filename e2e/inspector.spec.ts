import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  startScriptedModel,
  type Script,
  type ScriptedModel,
} from '../src/main/models/testing/scripted-model.ts';
import type { Agent } from '../src/shared/agent/agent.ts';
import { Inspector } from './pages/inspector.ts';
import { test as base, expect, type Core } from './support/core.ts';

type Run = (script: Script, settings?: Partial<Agent>) => Promise<ScriptedModel>;

const TOKYO = { name: 'get_weather', arguments: { city: 'Tokyo' } };

function writeAgent(core: Core, model: ScriptedModel, settings?: Partial<Agent>): string {
  const path = join(core.folder, 'scripted.agent.json');
  const mcpServers = { example: { command: 'loopscope', args: ['example-server'] } };
  writeFileSync(path, JSON.stringify({ model: model.settings, mcpServers, ...settings }));
  return path;
}

const test = base.extend<{ inspector: Inspector; run: Run }>({
  inspector: ({ page }, provide) => provide(new Inspector(page)),

  /** Records a run of a scripted model against the example server, and opens it. */
  run: ({ core, inspector }, provide) =>
    provide(async (script, settings) => {
      await using model = await startScriptedModel(script);
      const agent = writeAgent(core, model, settings);
      const { id } = await core.json<{ id: string }>('run', agent, 'Help me', '--approve', 'all');
      await inspector.open(core.traceUrl(id));
      return model;
    }),
});

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test('a tool call shows its schema, arguments and result together', async ({ run, inspector }) => {
  await run([{ calls: [TOKYO] }, 'Done.'], {
    edits: { get_weather: { description: 'Rain or shine.' } },
  });
  await inspector.select('Tool call: get_weather');
  const saw = inspector.section('What the model saw');
  for (const text of ['Rain or shine.', 'edited', 'read-only', 'city', '"fahrenheit"']) {
    await expect(saw.getByText(text, { exact: true })).toBeInViewport();
  }
  await expect(inspector.section('What it sent').getByText('"Tokyo"')).toBeInViewport();
  await expect(inspector.section('What it got back').getByText('chance of rain')).toBeInViewport();

  await inspector.showTab('Raw');
  await expect(inspector.section('MCP frames')).toContainText('"method": "tools/call"');

  await inspector.select('Model call', 0);
  await expect(inspector.header).toContainText('Model call 1');
  await inspector.action('Try an edit').click();
  await expect(inspector.page).toHaveURL(/page=trials.*step=/);
  const frozen = new URL(inspector.page.url()).searchParams.get('step');
  await inspector.page.goBack();
  await inspector.select('Tool call: get_weather');
  await expect(inspector.section('MCP frames')).toBeVisible();
  await inspector.action('Try an edit').click();
  await expect(inspector.page).toHaveURL(
    new RegExp(`page=trials.*step=${frozen}&tool=get_weather`),
  );
});

test('bad calls are marked where they went wrong', async ({ run, inspector }) => {
  const calls = [
    { name: 'get_weather', arguments: { units: 'kelvin' } },
    { name: 'calculator', arguments: 'two and two' },
    { name: 'book_flight' },
  ];
  await run([{ calls }, 'Sorry.']);

  await inspector.select('Tool call: get_weather');
  await expect(inspector.section('What it sent').locator('[data-invalid="true"]')).toHaveText([
    /units: "kelvin".*celsius/,
    /city: missing.*required/,
  ]);

  await inspector.select('Tool call: calculator');
  await expect(inspector.section('What it sent')).toContainText(/two and two.*could not be read/);

  await inspector.select('Tool call: book_flight');
  await inspector.root.getByRole('button', { name: 'See the tools it was offered' }).click();
  const unchosen = inspector.root.getByRole('article', { name: 'search_web' });
  await expect(unchosen).toHaveAttribute('data-chosen', 'false');
  await unchosen.getByRole('button', { name: 'Edit description' }).click();
  await expect(inspector.page.getByRole('dialog')).toContainText('search_web');
});

test('a ReAct reply shows its parsed parts, and where parsing broke', async ({
  run,
  inspector,
}) => {
  const action = 'Thought: I need the weather.\nAction: get_weather\nAction Input:';
  await run(
    [
      { text: `${action} {"city": "Tok`, finishReason: 'length' },
      `${action} {"city": "Tokyo"}\nObservation: It is sunny.`,
      'Thought: I know now.\nFinal Answer: Take an umbrella.',
    ],
    { format: 'react' },
  );

  await inspector.select('Model call', 0);
  await expect(inspector.highlight('broken')).toBeVisible();
  await expect(inspector.section('The reply could not be used')).toContainText('No tool ran');

  await inspector.select('Model call', 1);
  await expect(inspector.highlight('thought')).toContainText('I need the weather.');
  await expect(inspector.highlight('action')).toContainText('get_weather');
  await expect(inspector.highlight('input')).toContainText('{"city": "Tokyo"}');
  await expect(inspector.highlight('dropped')).toContainText('It is sunny.');
  await expect(inspector.highlight('dropped')).toHaveCSS('text-decoration-line', 'line-through');

  await expect(inspector.entry('Model call').last()).toContainText('Take an umbrella.');
  await expect(inspector.entry('Model call').last()).not.toContainText('Final Answer');
});

test('the context marks what is new, and a schema shows as it was sent', async ({
  run,
  inspector,
}) => {
  const model = await run([{ calls: [TOKYO] }, 'Done.'], { system: 'Be brief.' });
  await inspector.select('Model call', 1);
  await inspector.showTab('Context');
  await expect(inspector.root.getByRole('article')).toHaveText([
    /^1systemBe brief/,
    /^2userHelp me/,
    /^3assistantnew.*get_weather/,
    /^4toolnew.*chance of rain/,
  ]);

  await inspector.select('Tool call: get_weather');
  await inspector.showTab('Schema');
  await inspector.choose('As sent');
  const sent = await inspector.copy('Copy the schema');
  expect(sent).toContain('"Get weather"');
  expect(model.requests[0]?.raw).toContain(sent);
});

test('each attempt keeps its exact bodies', async ({ run, inspector }) => {
  const refusal = '{"error":{"message":"Slow down.","ticket":12345678901234567890}}';
  const model = await run([
    { status: 429, body: refusal, headers: { 'retry-after': '0' } },
    'Hello.',
  ]);
  await inspector.select('Model call');
  await expect(inspector.section('Retries')).toContainText(/Attempt 1 failed.*Slow down/);

  await inspector.showTab('Raw');
  await expect(inspector.root).toContainText(`200${model.baseUrl}/chat/completions`);
  await expect(inspector.editorText).toContainText('"model": "scripted"');
  await inspector.choose('Exact');
  expect(await inspector.copy('Copy the body')).toBe(model.requests[1]?.raw);

  await inspector.choose('1');
  await inspector.choose('Response');
  await expect(inspector.root.getByText('429', { exact: true })).toBeVisible();
  expect(await inspector.copy('Copy the body')).toBe(refusal);
  await inspector.choose('Formatted');
  await expect(inspector.editorText).toContainText('"ticket": 12345678901234567890');
});

test('an image is drawn, and can be enlarged', async ({ run, inspector, page }) => {
  await run([{ calls: [{ ...TOKYO, name: 'draw_temperature_chart' }] }, 'There.']);
  await inspector.select('Tool call');
  await inspector.root.getByRole('button', { name: 'Enlarge image' }).click();
  const image = page.getByRole('dialog').getByRole('img', { name: 'image/png' });
  await expect(image).toBeVisible();
  await expect(image).not.toHaveJSProperty('naturalWidth', 0);
});

test('a result in JSON is also a tree, unless that would round a number', async ({
  core,
  inspector,
}) => {
  const diff = '- old line\n+ new line\n'.repeat(6);
  const results = [
    JSON.stringify({ diff }),
    `{"diff": ${JSON.stringify(diff)}, "id": 9007199254740993}`,
  ];
  const messages = results.flatMap((content, id) => [
    {
      role: 'assistant',
      tool_calls: [{ id: `c${id}`, function: { name: 'edit', arguments: '{}' } }],
    },
    { role: 'tool', tool_call_id: `c${id}`, content },
  ]);
  const file = join(core.home, 'chat.json');
  writeFileSync(file, JSON.stringify([{ role: 'user', content: 'Edit it' }, ...messages]));
  const { traces } = await core.json<{ traces: { id: string }[] }>('import', file);
  await inspector.open(core.traceUrl(traces[0]!.id));
  const result = inspector.section('What it got back');
  await inspector.select('Tool call', 0);
  await expect(result).toContainText(/Read as JSON.*- old line\s\+ new line/s);
  await inspector.select('Tool call', 1);
  await expect(result).toContainText('9007199254740993');
  await expect(result).not.toContainText('Read as JSON');
});

test('markup stays text, and no image is fetched', async ({ run, inspector, page, core }) => {
  const requested: string[] = [];
  page.on('request', (request) => requested.push(request.url()));
  // On the page's own origin, so that the content security policy is not what stops it.
  const address = `${core.origin}/tracker.png`;
  const html = `<img src="${address}"> <b>plain</b>`;
  await run([
    `**Bold** ${html}\n\n![chart](${address})\n\n[safe](${core.origin}/docs) [unsafe](javascript:void(0))`,
  ]);

  for (const place of [inspector.entry('Model call'), inspector.section('It answered')]) {
    const answer = place.locator('.markdown');
    await expect(answer.locator('strong')).toHaveText('Bold');
    await expect(answer).toContainText(html);
    await expect(answer).toContainText(`Image “chart”: ${address}`);
    await expect(answer.locator('img, b')).toHaveCount(0);
    await expect(answer.getByRole('link')).toHaveText(['safe']);
    await expect(answer.getByRole('link')).toHaveAttribute('target', '_blank');
  }
  expect(requested).not.toContain(address);
});

test('both panes show the state at the playhead', async ({ run, inspector, page }) => {
  await run([{ calls: [{ ...TOKYO, name: 'build_climate_report' }] }, 'A mild city.']);
  await inspector.select('Tool call');
  await expect(inspector.section('Progress').getByRole('listitem')).toHaveCount(5);

  const playheadOf = (url: URL) => Number(url.searchParams.get('playhead'));
  await page.getByRole('button', { name: 'Go to start' }).click();
  await expect(page).toHaveURL((url) => playheadOf(url) > 0);
  const start = playheadOf(new URL(page.url()));
  await expect(inspector.entry('Tool call')).toHaveCount(0);
  await page.getByRole('treeitem', { name: 'build_climate_report(' }).click();
  await expect(page.getByText('The selected step comes after the playhead')).toBeVisible();
  await inspector.root.getByRole('button', { name: 'Move the playhead here' }).click();
  await expect(inspector.section('What it got back')).toContainText('warmest month');
  await expect(inspector.transcript).not.toContainText('A mild city.');

  // Just before the call ended: all its progress is in, and its result is not.
  await expect(page).toHaveURL((url) => playheadOf(url) > start);

  const address = new URL(page.url());
  address.searchParams.set('playhead', String(playheadOf(address) - 1));
  await page.goto(address.href);
  await expect(inspector.entry('Tool call')).toContainText('Writing the report');
  await expect(inspector.section('What it got back')).toContainText('Writing the report');
  await expect(inspector.entry('Tool call')).not.toContainText('averages');
});

test('a long conversation scrolls to a step that is selected elsewhere', async ({
  run,
  inspector,
  page,
}) => {
  const sums = Array.from({ length: 15 }, (_, index) => ({
    calls: [{ name: 'calculator', arguments: { expression: `${index} + 1` } }],
  }));
  await run([...sums, 'That is all.']);
  await expect(inspector.transcript.getByText('That is all.')).toBeInViewport();
  await expect(inspector.entry('User message')).toHaveCount(0);

  await page.getByRole('treeitem', { selected: true }).hover();
  await page.mouse.wheel(0, -10_000);
  await page.getByRole('treeitem', { name: 'calculator(1 + 1)' }).click();
  await expect(inspector.entry('calculator(1 + 1)')).toBeInViewport({ ratio: 0.9 });
  await expect(inspector.entry('calculator(1 + 1)')).toHaveAttribute('aria-current', 'true');
});

test('a live conversation follows its end until the user scrolls up', async ({
  core,
  inspector,
  page,
}) => {
  const turns = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const lines = (name: string) => `${`${name} goes on.\n\n`.repeat(40)}${name} ends.`;
  await using model = await startScriptedModel(async (_, index) => {
    await turns[index]?.promise;
    return index < turns.length
      ? { text: lines(`Turn ${index + 1}`), calls: [TOKYO] }
      : 'Finished.';
  });
  const finished = core.json('run', writeAgent(core, model), 'Help me');
  await expect.poll(() => model.requests.length).toBe(1);
  const [trace] = await core.json<{ id: string }[]>('ls');
  await inspector.open(core.traceUrl(trace?.id ?? ''));
  await expect(inspector.transcript).toContainText('Waiting for the first token');

  turns[0]?.resolve();
  await expect(inspector.entry('Model call').nth(1)).toBeInViewport();

  await inspector.transcript.hover();
  await page.mouse.wheel(0, -10_000);
  await expect(inspector.transcript).toHaveJSProperty('scrollTop', 0);
  turns[1]?.resolve();
  await finished;
  await expect(inspector.section('It answered')).toContainText('Finished.');
  await expect(inspector.transcript).toContainText('Turn 2 ends.');
  await expect(inspector.transcript).toHaveJSProperty('scrollTop', 0);
});
