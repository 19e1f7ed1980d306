import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { weatherIn } from '../agent/testing/run-agent.ts';
import { priceFilePath } from '../prices/price-file.ts';
import { scratchFile, scratchFolder } from '../testing/scratch.ts';
import { commandsIn, scriptedAgent } from './testing/commands.ts';

test('diff finds two runs the same, and says how a fork differs from its parent', async () => {
  const [oslo, tokyo] = [weatherIn('Oslo'), weatherIn('Tokyo')];
  const script = [
    { calls: [oslo, tokyo] },
    'Rain.',
    { calls: [tokyo, oslo] },
    'Rain.',
    '\u001b[2JSun.',
  ];
  const { agent } = await scriptedAgent(script);
  const home = scratchFolder();
  const here = commandsIn(home);
  const first = (await here.json('run', agent, 'Weather?')).id;
  const second = (await here.json('run', agent, 'Weather?')).id;

  writeFileSync(priceFilePath(home), '{"*": {"scripted": {"input": 1000, "output": 2000}}}');
  const equal = await here.run('diff', first.slice(0, 8), second, '--exit-code', '--json');
  expect(equal.status).toBe(0);
  expect(JSON.parse(equal.stdout)).toMatchObject({
    same: true,
    changes: [],
    divergence: null,
    before: { id: first, inputTokens: 20, cost: { usd: 0.04, complete: true } },
  });

  const edits = scratchFile('edits.json', '{"get_weather": {"description": "Rain or sun"}}');
  const fork = (await here.json('fork', first, '--call', '2', '--edits', edits)).id;
  const differing = await here.run('diff', first, fork, '--exit-code', '--json');
  expect(differing.status).toBe(1);
  expect(JSON.parse(differing.stdout)).toMatchObject({
    same: false,
    changes: [
      {
        direction: 'in',
        kind: 'description',
        tool: 'get_weather',
        after: 'Rain or sun',
        byUser: ['after'],
      },
      { direction: 'out', kind: 'answer', before: 'Rain.' },
    ],
    divergence: { before: { call: 2 }, after: { call: 2 } },
  });

  writeFileSync(priceFilePath(home), '{');
  const { status, stdout, stderr } = await here.run('diff', first, fork);
  expect(status).toBe(0);
  expect(stdout).toContain('The same calls, with a different answer, at call 2.');
  expect(stdout).toContain('Answer (call 2, first divergence)\n    - Rain.\n    + \\u001b[2JSun.');
  expect(stderr).toMatch(/costs are left blank.*prices\.json is not valid JSON/);
  expect(await here.run('diff', first, 'nothing')).toMatchObject({ status: 2, stdout: '' });
});
