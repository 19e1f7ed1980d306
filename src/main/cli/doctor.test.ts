import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Check } from '../doctor/check.ts';
import { databasePath } from '../store/database.ts';
import { scratchFile, scratchFolder } from '../testing/scratch.ts';
import { exampleServer } from '../tools/testing/servers.ts';
import { commandsIn, scriptedAgent } from './testing/commands.ts';

const byName = (stdout: string): Record<string, Check> =>
  Object.fromEntries(JSON.parse(stdout).checks.map((check: Check) => [check.name, check]));

test('a sound set-up passes, after one request that offers no tool', async () => {
  const { agent, model } = await scriptedAgent(['ready']);
  const { status, stdout } = await commandsIn().run('doctor', agent);
  expect(stdout.trimEnd().split('\n')).toEqual([
    expect.stringContaining(`✓ Node             ${process.versions.node} with SQLite 3.`),
    expect.stringMatching(/^✓ Data folder .*0 traces/),
    expect.stringMatching(/^✓ App +Not running/),
    expect.stringMatching(/^✓ Agent/),
    expect.stringMatching(/^✓ Model .* answered in/),
    expect.stringMatching(/^✓ Server example +8 tools, MCP 20/),
  ]);
  expect(status).toBe(0);
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0]?.body).not.toHaveProperty('tools');
});

test('each fault is named, and hides no other', async () => {
  const secret = 'sk-planted-0123456789abcdef';
  const { agent } = await scriptedAgent(
    [{ status: 401, body: '{"error":{"message":"Bad key"}}' }],
    {
      good: exampleServer,
      absent: { command: 'no-such-program-here' },
      unset: { command: 'node', args: ['${LOOPSCOPE_UNSET_VARIABLE}'] },
      crashing: {
        command: process.execPath,
        args: ['-e', 'console.error("Refused " + process.env.API_KEY); process.exit(3)'],
        env: { API_KEY: secret },
      },
    },
  );
  const home = scratchFolder();
  writeFileSync(databasePath(home), 'Not a database, and long enough to have a header. '.repeat(9));
  const before = readFileSync(databasePath(home));

  const { status, stdout } = await commandsIn(home).run('doctor', agent, '--json');
  const failed = (words: string) => ({ status: 'error', detail: expect.stringContaining(words) });
  expect(byName(stdout)).toMatchObject({
    'Data folder': failed('loopscope.db'),
    Model: failed('Bad key'),
    'Server good': { status: 'ok' },
    'Server absent': failed('no-such-program-here'),
    'Server unset': failed('LOOPSCOPE_UNSET_VARIABLE is not set'),
    'Server crashing': failed('Refused'),
  });
  expect(stdout).not.toContain(secret);
  expect(JSON.parse(stdout).ok).toBe(false);
  expect(status).toBe(1);
  expect(readFileSync(databasePath(home))).toEqual(before);
});

test('an edit of no tool is a warning, and an unreadable agent file is bad input', async () => {
  const { run } = commandsIn();
  const agent = { model: { api: 'builtin' }, edits: { get_wether: { description: 'Rain.' } } };
  const warned = await run('doctor', scratchFile('a.json', JSON.stringify(agent)), '--json');
  expect(byName(warned.stdout).Edits).toMatchObject({
    status: 'warning',
    detail: expect.stringContaining('get_wether'),
  });
  expect(warned.status).toBe(0);

  const refused = await run('doctor', scratchFile('b.json', '{"model":'), '--json');
  expect(refused).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('b.json'),
  });
});
