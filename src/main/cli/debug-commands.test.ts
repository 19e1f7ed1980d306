import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { read, startLedger, write } from '../debug/testing/ledger.ts';
import { scratchFile, scratchFolder } from '../testing/scratch.ts';
import { commandsIn, scriptedAgent } from './testing/commands.ts';

test('an exported trace is a regression test: it needs no model, and names what changed', async () => {
  const ledger = await startLedger();
  const { model, agent } = await scriptedAgent(
    ['Action: write\nAction Input: {"key": "a"}', 'Final Answer: Written.'],
    ledger.mcpServers,
  );
  const here = commandsIn();
  const report = await here.json('run', agent, 'Go.', '--format', 'react', '--approve', 'all');
  const file = join(scratchFolder(), 'run.loopscope');
  await here.run('export', report.id, '-o', file);
  await model.close();
  const settings = JSON.parse(readFileSync(agent, 'utf8'));
  settings.model.apiKeyEnv = 'LOOPSCOPE_NO_SUCH_KEY';
  writeFileSync(agent, JSON.stringify(settings));

  const { answer, toolCalls, status } = report;
  const same = { status, answer, toolCalls, modelCalls: 2, divergence: null };
  expect(await here.json('replay', report.id)).toMatchObject(same);
  const home = scratchFolder();
  expect(await commandsIn(home).json('replay', file, '--agent', agent)).toMatchObject(same);
  expect(readdirSync(home)).toEqual([]);

  ledger.readDescription = 'Reads two keys.';
  const changed = await here.run('replay', file, '--agent', agent, '--json');
  expect(changed.status).toBe(1);
  expect(JSON.parse(changed.stdout).divergence).toMatchObject({
    call: 1,
    message: 'call 1: the description of read changed',
    diff: expect.stringContaining('-Reads a key.\n+Reads two keys.'),
  });
  expect(ledger.calls).toEqual(['write a']);
});

test('a list that changed in mid-run is no divergence for the same agent', async () => {
  const { agent } = await scriptedAgent([{ calls: [{ name: 'enable_travel_tools' }] }, 'On.']);
  const here = commandsIn();
  const { id } = await here.json('run', agent, 'Go.', '--approve', 'all');
  expect((await here.run('show', id, '--request', '2')).stdout).toContain(
    '"name":"convert_currency"',
  );
  expect(await here.run('replay', id, '--agent', agent)).toMatchObject({
    status: 0,
    stdout: '✓ No divergence: 2 requests as recorded.\n',
  });
});

test('after kill -9, resume repeats no call that may have taken effect, and fork goes on with an edit', async () => {
  const ledger = await startLedger();
  const { model, agent } = await scriptedAgent(
    [{ calls: [read('a')] }, { calls: [write('hang')] }, 'Resumed.', 'Forked.'],
    ledger.mcpServers,
  );
  const here = commandsIn();
  const running = here.start('run', agent, 'Go.', '--approve', 'all');
  await expect.poll(() => ledger.calls).toHaveLength(2);
  running.child.kill('SIGKILL');
  await running.ended;

  const [{ id }] = await here.json('ls');
  expect(await here.json('resume', id)).toMatchObject({
    id,
    answer: 'Resumed.',
    toolCalls: [{ status: 'ok' }, { status: 'denied', result: expect.stringContaining('may not') }],
  });

  const edits = scratchFile('edits.json', '{"read": {"description": "Edited."}}');
  expect(await here.json('fork', id, '--call', '2', '--edits', edits)).toMatchObject({
    id: expect.not.stringContaining(id),
    answer: 'Forked.',
    modelCalls: 2,
    toolCalls: [{ name: 'read', status: 'ok' }],
  });
  expect(model.requests[3].raw).toBe(model.requests[1].raw.replace('Reads a key.', 'Edited.'));
  expect(ledger.calls).toEqual(['read a', 'write hang']);
});
