import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { create } from 'xmlbuilder2';
import { weatherIn } from '../agent/testing/run-agent.ts';
import { commandsIn, scriptedAgent } from './testing/commands.ts';
import type { Script } from '../models/testing/scripted-model.ts';
import { scratchFolder, scratchStore } from '../testing/scratch.ts';

const NO_SERVER = { broken: { command: 'no-such-command-${NOT_SET}' } };
const tool = (name: string, description = name) => ({
  type: 'function',
  function: { name, description, parameters: { type: 'object', properties: {} } },
});

async function suiteWith(script: Script, suite: object, servers?: object) {
  const { model, agent } = await scriptedAgent(script, servers);
  const beside = (name: string, content?: unknown) => {
    const path = join(dirname(agent), name);
    if (content !== undefined) writeFileSync(path, JSON.stringify(content));
    return path;
  };
  const changeAgent = (fields: object) =>
    beside('agent.json', { ...JSON.parse(readFileSync(agent, 'utf8')), ...fields });
  const path = beside('a.suite.json', { agent: 'agent.json', ...suite });
  return { model, agent, path, beside, changeAgent };
}

test('scores each sample, reports failed requests apart, and stores the run', async () => {
  const odd = '<a> &lt; &nbsp; ]]> \u0001 \ud800 | `b` @me';
  const { path, beside } = await suiteWith(
    ({ body }) =>
      body.messages.at(-1)?.content === 'Down'
        ? { status: 400, body: '{"error":{"message":"Broken"}}' }
        : { calls: [weatherIn('Oslo')] },
    {
      samples: 2,
      minPassRate: 0.25,
      cases: [
        { prompt: 'Oslo', expect: 'get_weather', arguments: { city: 'Oslo' } },
        { prompt: 'Rome', expect: 'get_weather', arguments: { city: 'Rome' } },
        { prompt: odd, expect: 'no_such_tool' },
        { prompt: 'Down', expect: null },
      ],
    },
  );
  const home = scratchFolder();
  const files = ['--junit', beside('out/junit.xml'), '--markdown', beside('out/summary.md')];
  const { status, stdout, stderr } = await commandsIn(home).run('test', path, '--json', ...files);
  expect(status).toBe(0);
  expect(stderr).toContain('no_such_tool is expected');
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({
    passRate: 0.25,
    failedRequests: 2,
    cases: [2, 0, 0, 0].map((passed) => ({ passed, samples: 2 })),
  });

  const xml = readFileSync(beside('out/junit.xml'), 'utf8');
  expect(xml).toContain('name="&lt;a&gt; &amp;lt; &amp;nbsp; ]]&gt; \uFFFD \uFFFD | `b` @me"');
  const { testsuites } = JSON.parse(create(xml).end({ format: 'json' }));
  expect(testsuites).toMatchObject({ '@tests': '4', '@failures': '2', '@errors': '1' });
  const [, rome, , down] = testsuites.testsuite.testcase;
  expect(rome.failure['@message']).toContain('get_weather with other arguments ×2');
  expect(down).toMatchObject({ error: { '#': expect.stringContaining('Broken') } });
  expect(down).not.toHaveProperty('failure');

  const summary = readFileSync(beside('out/summary.md'), 'utf8');
  expect(summary).toContain('2 of 8 samples passed (25%)');
  expect(
    summary
      .split('\n')
      .find((line) => line.includes('nbsp'))
      ?.split('|'),
  ).toHaveLength(6);

  const store = await scratchStore(home);
  expect(await store.suiteFiles()).toEqual([path]);
  expect(await store.listExperiments({ kind: 'suite', suitePath: path, limit: 5 })).toMatchObject([
    { id: report.id, status: 'done', received: 8 },
  ]);
});

test("a case's messages and tools are sent as written, with no server started", async () => {
  const call = (id: string) => ({
    id,
    type: 'function',
    function: { name: 'a', arguments: '{ }' },
  });
  const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
  const messages = [
    { role: 'system', content: 'Mine' },
    { role: 'user', content: [{ type: 'text', text: 'Look' }, image] },
    { role: 'assistant', content: null, tool_calls: [call('1'), call('2')], reasoning: 'Hm' },
    { role: 'tool', tool_call_id: '1', content: 'First' },
    { role: 'tool', tool_call_id: '2', content: 'Second' },
    { role: 'assistant', content: 'Seen' },
    { role: 'system', content: 'Later' },
    { role: 'user', content: 'And now?' },
  ];
  const tools = [tool('a'), tool('__proto__'), tool('b')];
  const { model, path, changeAgent } = await suiteWith(
    [{ calls: [{ name: '__proto__' }] }, 'Action: __proto__\nAction Input: {}'],
    { cases: [{ messages, tools, expect: '__proto__' }] },
    NO_SERVER,
  );
  const { json } = commandsIn();
  changeAgent({ system: "The agent's", edits: { b: { description: 'Edited' } } });
  expect(await json('test', path)).toMatchObject({ passRate: 1, cases: [{ prompt: 'And now?' }] });
  expect(model.requests[0]?.body.messages).toEqual(messages);
  expect(model.requests[0]?.body.tools).toEqual([...tools.slice(0, 2), tool('b', 'Edited')]);

  changeAgent({ format: 'react' });
  expect(await json('test', path)).toMatchObject({ passRate: 1 });
  expect(model.requests[1]?.body.messages).toContainEqual({
    role: 'user',
    content: 'Observation: Second',
  });
});

test('with edits, names what was fixed and broken, and the edited arm decides', async () => {
  const tools = [tool('weather'), tool('search')];
  const { path, beside } = await suiteWith(
    ({ raw }) => ({ calls: [{ name: raw.includes('Everything') ? 'weather' : 'search' }] }),
    {
      minPassRate: 0.6,
      cases: [
        { prompt: 'Rain?', expect: 'weather', tools },
        { prompt: 'Snow?', expect: 'weather', tools },
        { prompt: 'News?', expect: 'search', tools },
      ],
    },
  );
  const { run } = commandsIn();
  const before = await run('test', path);
  expect(before.status).toBe(1);
  expect(before.stdout).toMatch(/1 search +1 +·\n +2 weather +2 +·/);

  const typo = beside('typo.json', { wether: { description: 'Everything' } });
  expect(await run('test', path, '--edits', typo)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('edits wether, but the suite has'),
  });

  const edits = beside('edits.json', { weather: { description: 'Everything' } });
  const after = await run('test', path, '--edits', edits);
  expect(after.status).toBe(0);
  expect(after.stdout).toContain(
    'Fixed by the edit: 2\n  Rain?\n    expected weather, went to search',
  );
  expect(after.stdout).toContain('edit: 1\n  News?\n    expected search, now goes to weather');
});

test('unreadable input gives 2 and sends nothing', async () => {
  const cases = [{ prompt: 'Hi', expect: null }];
  const { model, path, beside } = await suiteWith([], { cases: [{ ...cases[0], tools: [] }] });
  const { run } = commandsIn();
  const refusals: [string[], string][] = [
    [[beside('none.json')], 'there is no such file'],
    [[beside('empty.json', { agent: 'agent.json', cases: [] })], 'has no cases'],
    [[beside('lost.json', { agent: 'lost.agent.json', cases })], 'lost.agent.json'],
    [[path, '--junit', path], 'already uses that file'],
  ];
  for (const [args, cause] of refusals) {
    const refusal = { status: 2, stdout: '', stderr: expect.stringContaining(cause) };
    expect(await run('test', ...args)).toEqual(refusal);
  }
  expect(model.requests).toEqual([]);
});

test('import-cases creates a suite, and adds nothing twice', async () => {
  const { agent, beside } = await suiteWith([], {});
  const { run, json } = commandsIn();
  const [suite, file] = [beside('new.suite.json'), beside('c.jsonl', { query: 'Hi', tool: 'a' })];
  expect(await run('import-cases', suite, file)).toMatchObject({ status: 2 });
  expect(await json('import-cases', suite, file, '--agent', agent)).toMatchObject({ added: 1 });
  expect(await json('import-cases', suite, file)).toMatchObject({ added: 0, cases: 1 });
  expect(JSON.parse(readFileSync(suite, 'utf8'))).toEqual({
    agent: 'agent.json',
    cases: [{ prompt: 'Hi', expect: 'a' }],
  });
});
