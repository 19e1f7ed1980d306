import { expect, onTestFinished, test } from 'vitest';
import { startScriptedModel } from '../models/testing/scripted-model.ts';
import { startCore } from '../server/start.ts';
import { scratchFile, scratchFolder } from '../testing/scratch.ts';
import { callCore } from '../server/call-core.ts';
import { commandsIn } from './testing/commands.ts';

const AGENT = `
  const tools = [{ type: 'function', function: { name: 'look', description: 'Old' } }];
  const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST',
    body: JSON.stringify({ model: 'm', tools, messages: [{ role: 'user', content: 'Hello' }] }),
  });
  console.log((await response.json()).choices[0].message.content, process.argv[2]);
  process.exitCode = 7;`;

test('record passes output and status on, with the app closed or open, and can run offline', async () => {
  const home = scratchFolder();
  const { run } = commandsIn(home);
  const command = ['--', process.execPath, scratchFile('agent.mjs', AGENT), '--json'];
  const edits = scratchFile('edits.json', '\uFEFF{"look": {"description": "New"}}\r\n');
  const model = await startScriptedModel(['Hi']);

  const alone = await run(
    'record',
    '--upstream',
    `openai=${model.baseUrl}`,
    '--edits',
    edits,
    ...command,
  );
  await model.close();
  expect(alone).toMatchObject({ status: 7, stdout: 'Hi --json\n' });
  expect(model.requests[0]?.body.tools?.[0]?.function.description).toBe('New');
  const id = /Recorded "Hello" \(1 model call, 0 tool calls\): http:.*\?trace=(\w+)/.exec(
    alone.stderr,
  )?.[1];

  const core = await startCore({ home, port: 0 });
  onTestFinished(() => core.close());
  const offline = await run('record', '--json', '--replay', `${id}`, ...command);
  const { status, traces } = JSON.parse(offline.stdout);
  expect([offline.status, status, traces[0].answer]).toEqual([7, 7, 'Hi']);
  expect(offline.stderr).toContain(`${core.origin}/?trace=${traces[0].id}#token=${core.token}`);
  expect(await callCore(core, 'connect.arrivals', {})).toMatchObject([
    { id: traces[0].id, agentName: expect.stringMatching(/^node\S* agent\.mjs$/) },
  ]);
});

test('a command that is missing and an upstream that is malformed are named', async () => {
  const { run } = commandsIn();
  const [missing, malformed] = await Promise.all([
    run('record', '--', 'no-such-agent'),
    run('serve', '--upstream', 'openai=localhost:8080'),
  ]);
  expect(missing).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"no-such-agent" could not be started'),
  });
  expect(malformed).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('give an http or https address'),
  });
});
