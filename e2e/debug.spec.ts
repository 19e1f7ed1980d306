import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import {
  startScriptedModel,
  type ScriptedReply,
  type ScriptedRequest,
} from '../src/main/models/testing/scripted-model.ts';
import type { Agent } from '../src/shared/agent/agent.ts';
import type { Report } from '../src/shared/trace/report.ts';
import { App } from './pages/app.ts';
import { Compare } from './pages/compare.ts';
import { Debug } from './pages/debug.ts';
import { ToolEditor } from './pages/edits.ts';
import { Graph } from './pages/graph.ts';
import { Inspector } from './pages/inspector.ts';
import { Timeline } from './pages/timeline.ts';
import { test as base, expect } from './support/core.ts';

const AGENT = { agent: 'Scripted' };
const PROMPT = 'Should I bring an umbrella?';
const weather = (city: string) => ({ name: 'get_weather', arguments: { city } });
const note = (text: string) => ({ name: 'save_note', arguments: { text } });

interface Scripted {
  /** Taken in order. */
  replies: ScriptedReply[];
  requests: ScriptedRequest[];
  /** Each message of the latest request, as `role: content`. */
  lastSent(): string[];
  saveAgent(settings?: Partial<Agent>): void;
}

const test = base.extend<{ app: App; debug: Debug; graph: Graph; scripted: Scripted }>({
  app: ({ page }, provide) => provide(new App(page)),
  debug: ({ page }, provide) => provide(new Debug(page)),
  graph: ({ page }, provide) => provide(new Graph(page)),
  scripted: async ({ core, request }, provide) => {
    const replies: ScriptedReply[] = [];
    await using model = await startScriptedModel(() => replies.shift() ?? { status: 400 });
    const path = join(core.folder, 'scripted.agent.json');
    const mcpServers = { example: { command: 'loopscope', args: ['example-server'] } };
    const agent = { name: AGENT.agent, model: model.settings, system: 'Be brief.', mcpServers };
    const saveAgent = (settings = {}) =>
      writeFileSync(path, JSON.stringify({ ...agent, ...settings }));
    saveAgent();
    const headers = { authorization: `Bearer ${core.token}` };
    await expect(
      await request.post(`${core.origin}/api/agents.add`, { headers, data: { path } }),
    ).toBeOK();
    const { requests } = model;
    const lastSent = () =>
      requests.at(-1)!.body.messages.map(({ role, content }) => `${role}: ${String(content)}`);
    await provide({ replies, requests, lastSent, saveAgent });
  },
});

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

test('break, edit and continue', async ({
  core,
  page,
  pageErrors,
  app,
  debug,
  graph,
  scripted,
}) => {
  const { pause } = debug;
  const inspector = new Inspector(page);
  scripted.replies.push({ calls: [weather('Tokyo'), note('Umbrella')] }, 'Leave it at home.');
  await app.open(core);

  await test.step('breakpoints are set before the run, and counted', async () => {
    await debug.breakpointsButton.click();
    const row = await debug.addBreakpoint('Before a tool', 'get_weather');
    await row.getByLabel('Arguments match').fill('{"city": ');
    await expect(row.getByRole('alert')).toContainText('starts like a JSON object');
    await row.getByLabel('Arguments match').fill('{"city": "Tokyo"}');
    await debug.addBreakpoint('Before a tool', 'save_note');
    await (await debug.addBreakpoint('After a model call')).getByLabel('Switched on').uncheck();
    await (await debug.addBreakpoint('On an error')).getByLabel('Remove').click();
    await debug.breakpoints.getByRole('button', { name: 'Done' }).click();
    await expect(debug.breakpointsButton).toHaveAccessibleName('Breakpoints: 2 on');
    await page.getByLabel('Start paused').check();
    await app.startRun(PROMPT, AGENT);
  });

  await test.step('before a model call: the messages, the prompt and a tool', async () => {
    await debug.waitForPause('before the model call');
    await expect(app.status).toHaveText('Paused');
    await pause.field('Message').fill(' ');
    await pause.field('Add a message').fill('I am in Tokyo.');
    pageErrors.allow(/400.*runs\.continue/);
    await page.keyboard.press('F5');
    await expect(pause.root.getByRole('alert')).toContainText('A message cannot be empty.');
    await expect(pause.field('Add a message')).toHaveValue('I am in Tokyo.');
    await pause.field('Message').fill('Will it rain?');
    await pause.showTab('System prompt');
    await pause.field('System prompt').fill('Be exact.');
    await pause.showTab('Tools');
    await new ToolEditor(pause.root).typeDescription('Get the chance of rain in a city');
    await debug.bar.getByRole('button', { name: 'Continue with 4 changes' }).click();
  });

  await test.step('before a tool: its arguments, which an approval then shows', async () => {
    await debug.waitForPause('before get_weather');
    expect(scripted.lastSent()).toEqual([
      'system: Be exact.',
      'user: Will it rain?',
      'user: I am in Tokyo.',
    ]);
    expect(scripted.requests[0].raw).toContain('Get the chance of rain in a city');
    await expect(graph.node('save_note(Umbrella), Paused')).toBeVisible();
    await expect(pause.root).toContainText('when the arguments match {"city": "Tokyo"}');
    await pause.field('Arguments of get_weather').fill('{"city": London}');
    await expect(pause.root.getByRole('alert')).toContainText('not JSON');
    await pause.field('Arguments of get_weather').fill('{"city": "London"}');
    await page.keyboard.press('F8');

    await debug.waitForPause('before save_note');
    await pause.field('Arguments of save_note').fill('{"text": "Raincoat"}');
    await page.keyboard.press('F10');
    await expect(app.approval('save_note')).toContainText('Raincoat');
    await expect(app.approval('save_note')).not.toContainText('Umbrella');
    await app.answer('save_note', 'Allow once');
  });

  await test.step('an earlier result, and then the reply', async () => {
    await debug.waitForPause('before the model call');
    await pause.root.getByRole('button', { name: /^get_weather London/ }).click();
    await pause.field('Result of get_weather').fill('London: hail.');
    await page.keyboard.press('F11');
    await debug.waitForPause('after the model call');
    expect(scripted.lastSent()).toContain('tool: London: hail.');
    await pause.field('Reply text').fill('Take a helmet.');
    await page.keyboard.press('F5');
    await app.waitForEnd();
    expect(await core.json<Report>('show', app.traceId())).toMatchObject({
      answer: 'Take a helmet.',
      toolCalls: [{ arguments: { city: 'London' } }, { arguments: { text: 'Raincoat' } }],
    });
  });

  await test.step("each change shows as the user's, from its own moment on", async () => {
    await expect(graph.node(/Answer: Take a helmet.*Reply changed by the user/)).toBeVisible();
    await expect(graph.node('I am in Tokyo., Message added by the user')).toBeAttached();
    // Only the pause at which the settings changed is left.
    await expect(graph.node(/^Pause/)).toHaveCount(1);
    await graph.node(/get_weather\(London\), Done, London: hail/).click();
    await expect(inspector.section('What it got back')).toContainText('London: hail.');
    const notes = inspector.root.getByRole('complementary');
    await expect(notes).toHaveText([
      /Arguments changed by the user.*Tokyo/,
      /Result changed by the user.*chance of rain/,
    ]);

    await page.getByRole('tab', { name: 'Conversation' }).click();
    await expect(inspector.entry('Will it rain?')).toContainText(`Original${PROMPT}`);
    await expect(inspector.transcript.locator('ins').first()).toContainText('exact');
    const timeline = new Timeline(page);
    await timeline.scrubber.press('Home');
    await expect(inspector.entry(PROMPT)).toBeVisible();
    await expect(inspector.transcript).not.toContainText('Will it rain?');
    await timeline.scrubber.press('End');
  });

  await test.step('F9 and the inspector toggle a breakpoint on the selected step', async () => {
    await inspector.select(/get_weather/);
    const toggle = inspector.root.getByRole('button', { name: 'Break before get_weather' });
    await toggle.click();
    await expect(debug.breakpointsButton).toHaveAccessibleName('Breakpoints: 3 on');
    await page.keyboard.press('F9');
    await expect(toggle).toHaveAttribute('aria-pressed', 'false');
    await expect(debug.breakpointsButton).toHaveAccessibleName('Breakpoints: 2 on');
  });

  await test.step('another run sends the message as it was changed', async () => {
    scripted.replies.push('No.');
    await page.getByRole('button', { name: 'Run again' }).click();
    await expect
      .poll(() => scripted.lastSent())
      .toEqual(['system: Be brief.', 'user: Will it rain?']);
  });
});

test('fork and diff', async ({ core, page, app, debug, graph, scripted }) => {
  const { fork } = debug;
  const calls = [{ calls: [weather('Tokyo')] }, { calls: [note('Umbrella')] }];
  scripted.replies.push(...calls, 'Take one.');
  await app.open(core);
  const parent = await app.run(PROMPT, { ...AGENT, approval: 'Never ask' });
  const recorded = await core.json<Report>('show', parent);

  await test.step('a fork takes a result by hand, and later ones from the recording', async () => {
    await graph.node('get_weather(Tokyo)').click();
    await debug.openFork();
    await fork.choose('Give a result');
    await fork.field('Result of get_weather').fill('Tokyo: sunny.');
    await page.keyboard.press('Escape');
    await debug.openFork();
    await expect(fork.field('Result of get_weather')).toHaveValue('Tokyo: sunny.');
    await fork.showTab('System prompt');
    await fork.field('System prompt').fill('Be kind.');
    await fork.showTab('Tools');
    await expect(new ToolEditor(fork.root).description).toContainText('Get');
    await fork.root.getByLabel('Calls from here on').selectOption('recorded');
    scripted.replies.push({ calls: [note('Umbrella')] }, 'Leave it.');
    await debug.startFork();
    await expect(graph.node('Answer: Leave it.')).toBeVisible();
    expect(scripted.lastSent()).toEqual(
      expect.arrayContaining(['system: Be kind.', 'tool: Tokyo: sunny.']),
    );
    await expect(graph.node(/Model call 1.*from the parent/)).toBeVisible();
    await expect(graph.node(/save_note.*Result from the parent's recording$/)).toBeVisible();
    await expect(app.traces.last()).toHaveAttribute('data-depth', '1');
    await graph.node('get_weather(Tokyo)').click();
  });

  await test.step('it compares with its parent, which is as it was and links back', async () => {
    await page.getByRole('button', { name: 'Compare with parent' }).click();
    const compare = new Compare(page);
    await expect(compare.root).toContainText('Take one.');
    await expect(compare.root).toContainText('Leave it.');
    await expect(compare.goingIn.locator('ins').first()).toContainText('kind');
    await page.getByRole('tab', { name: 'Graph' }).click();
    await graph.root.getByRole('button', { name: 'Left its parent here' }).click();
    await expect(graph.node('Answer: Take one.')).toBeVisible();
    expect(await core.json<Report>('show', parent)).toEqual(recorded);
    await graph.root.getByRole('button', { name: 'Fork 1' }).click();
    await expect(graph.node('Answer: Leave it.')).toBeVisible();
  });

  await test.step("a fork of the fork rewrites a reply's calls", async () => {
    await graph.node('Model call 3').click();
    await debug.openFork();
    await fork.root.getByRole('button', { name: 'Add a call' }).click();
    await fork.root.getByLabel('Tool of call 1').fill('get_weather');
    await fork.field('Arguments of call 1').fill('{"city": "Paris"}');
    scripted.replies.push('Go to Paris.');
    await debug.startFork();
    await expect(graph.node('Answer: Go to Paris.')).toBeVisible();
    await expect(graph.node(/Model call 3.*Calls get_weather.*Reply changed/)).toBeVisible();
    expect(scripted.lastSent().at(-1)).toContain('tool: Paris:');
    await expect(app.traces.last()).toHaveAttribute('data-depth', '2');
  });

  await test.step('an imported trace asks for an agent, and can change its format', async () => {
    const file = join(core.folder, 'parent.loopscope');
    await core.cli('export', parent, '-o', file);
    await page.goto(core.traceUrl(parent));
    await app.choose('Delete');
    await expect(app.traces).toHaveCount(2);
    await app.traces.first().click();
    await expect(app.main).toContainText('Forked from a trace that is no longer here');
    // A deleted fork's row must not ask for its steps, which would be an error in the console.
    await app.choose('Delete');
    await expect(app.traces).toHaveCount(1);
    await app.importFiles(file);
    await expect(graph.node('Answer: Take one.')).toBeVisible();
    await debug.openFork();
    const chooser = page.getByRole('dialog', { name: 'Choose an agent' });
    await chooser.getByRole('combobox').selectOption({ label: AGENT.agent });
    await chooser.getByRole('button', { name: 'Use this agent' }).click();
    await fork.showTab('Model and format');
    await fork.root.getByRole('radio', { name: /^ReAct/ }).check();
    scripted.replies.push('Final Answer: In words.');
    await debug.startFork();
    await expect(graph.node('Answer: In words.')).toBeVisible();
    expect(scripted.requests.at(-1)?.raw).toContain('Observation: Tokyo');
  });
});

/** An MCP server whose `pay` is not idempotent. It outlives the core, and never answers at first. */
async function startBank() {
  const payments: string[] = [];
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: 'bank', version: '1.0.0' });
    const inputSchema = z.object({ to: z.string() });
    server.registerTool('pay', { description: 'Pays.', inputSchema }, async ({ to }) => {
      if (payments.push(to) === 1) await new Promise(() => {});
      return { content: [{ type: 'text', text: `Paid ${to}.` }] };
    });
    return server;
  });
  const listener = toNodeHandler(handler);
  const http = createServer((request, response) => void listener(request, response));
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return {
    payments,
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`,
    [Symbol.dispose]: () => http.close().closeAllConnections(),
  };
}

test('resume after a kill', async ({ core, page, app, debug, graph, scripted }) => {
  using bank = await startBank();
  const pay = (to: string) => ({ calls: [{ name: 'pay', arguments: { to } }] });
  scripted.saveAgent({ mcpServers: { bank: { url: bank.url } } });
  scripted.replies.push(pay('Ada'), pay('Bo'), { stall: true }, 'Done.');
  await app.open(core);
  await debug.breakpointsButton.click();
  await debug.addBreakpoint('Before a tool');
  await page.keyboard.press('Escape');
  await app.startRun('Pay Ada and Bo.', { ...AGENT, approval: 'Never ask' });

  await test.step('a paused run comes back to its pause', async () => {
    await debug.waitForPause('before pay');
    await core.restart('SIGKILL');
    await app.waitForEnd('Interrupted');
    await debug.resume();
    await debug.waitForPause('before pay');
    expect([scripted.requests.length, bank.payments]).toEqual([1, []]);
  });

  await test.step('a call whose outcome is unknown is not sent again unasked', async () => {
    await page.keyboard.press('F5');
    await expect.poll(() => bank.payments).toEqual(['Ada']);
    await core.restart('SIGKILL');
    await app.waitForEnd('Interrupted');
    await debug.resume();
    await debug.waitForPause('before pay');
    await page.keyboard.press('F5');
    await expect(app.approval('pay')).toContainText('This call may already have run.');
    await app.answer('pay', 'Deny');
    await expect(debug.pause.field('Arguments of pay')).toHaveValue(/Bo/);
    expect(scripted.lastSent().at(-1)).toContain('may or may not have taken effect');
  });

  await test.step('a timeout is injected, and a stopped run goes on too', async () => {
    await debug.pause.choose('Time out');
    await page.keyboard.press('F5');
    await expect.poll(() => scripted.lastSent().at(-1)).toContain('pay gave no answer');
    await debug.bar.getByRole('button', { name: 'Pause', exact: true }).click();
    await expect(debug.bar).toContainText('Pauses as soon as the step under way ends.');
    await page.keyboard.press('Shift+F5');
    await app.waitForEnd('Cancelled');
    await debug.resume();
    await app.waitForEnd();
    await expect(graph.node('Answer: Done.')).toBeVisible();
    expect(bank.payments).toEqual(['Ada']);
  });
});

test('replay', async ({ core, page, app, debug, graph, scripted }) => {
  const { replay } = debug;
  scripted.replies.push({ calls: [weather('Tokyo')] }, 'Take one.');
  await app.open(core);
  const id = await app.run(PROMPT, AGENT);
  await app.choose('Replay');
  await expect(replay).toContainText('No divergence. 2 of 2 requests matched');
  await expect(replay.locator('code')).toHaveText(`loopscope replay ${id}`);

  scripted.saveAgent({ edits: { get_weather: { description: 'Get weather and rain' } } });
  await replay.getByRole('radio', { name: /^Against an agent/ }).check();
  await replay.getByRole('button', { name: 'Replay', exact: true }).click();
  await expect(replay).toContainText('call 1: the description of get_weather changed');
  await expect(replay.locator('ins')).toContainText('and rain');
  await replay.getByRole('button', { name: 'Copy the command' }).click();
  expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(/ --agent .*scripted/);
  await replay.getByRole('button', { name: 'Show model call 1' }).click();
  await expect(graph.selected).toHaveAccessibleName(/^Model call 1/);
  expect(scripted.requests).toHaveLength(2);
});
