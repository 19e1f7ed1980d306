import { join } from 'node:path';
import { expect, test } from 'vitest';
import { weatherIn } from '../agent/testing/run-agent.ts';
import type { ScriptedRequest } from '../models/testing/scripted-model.ts';
import { scratchFile, scratchFolder } from '../testing/scratch.ts';
import { commandsIn, EXAMPLE_AGENT, scriptedAgent } from './testing/commands.ts';

const RAIN = 'Says whether it will rain, and whether to bring an umbrella, in a city.';
const editsFile = (edits: object) => scratchFile('edits.json', JSON.stringify(edits));
const search = { name: 'search_web', arguments: { query: 'umbrella' } };

function byDescription({ raw, body }: ScriptedRequest) {
  if (body.messages.at(-1)?.role === 'tool') return 'Done.';
  return { calls: [raw.includes(RAIN) ? weatherIn('Tokyo') : search] };
}

test('try repeats the recorded request, takes turns with the edited one, and runs no tool', async () => {
  const { model, agent } = await scriptedAgent(byDescription);
  const here = commandsIn();
  const { id } = await here.json('run', agent, 'An umbrella?');
  const [recorded] = model.requests.splice(0);
  const edits = editsFile({ get_weather: { description: RAIN } });
  const asked = ['--call', '1', '--edits', edits, '--samples', '6', '--concurrency', '1'];

  expect(await here.json('try', id, ...asked, '--expect', 'get_weather')).toMatchObject({
    expect: 'get_weather',
    before: { samples: 6, choices: { search_web: 6 }, failed: 0 },
    after: { samples: 6, choices: { get_weather: 6 }, invalidArguments: 0 },
    verdict: 'better',
    caveats: [],
  });
  const sides = model.requests.map(({ raw }) => (raw === recorded?.raw ? 'old' : 'new'));
  expect(sides.join(' ')).toBe('old new new old old new new old old new new old');
  expect(await here.json('ls')).toHaveLength(1);

  const worse = await here.run('try', id, ...asked, '--expect', 'search_web');
  expect(worse.status).toBe(0);
  expect(worse.stdout).toMatch(/Before 6 of 6 right, 100% \(61–100%\)[^]*worse: −100 points/);
  expect(worse.stderr).toMatch(/^Sending 12 requests, ≈[\d.]+k tokens in/);
});

test('try names each mistake, and contacts no address from an imported trace', async () => {
  const { model, agent } = await scriptedAgent(byDescription);
  const here = commandsIn();
  const { id } = await here.json('run', agent, 'An umbrella?');
  const file = join(scratchFolder(), 'trace.loopscope');
  await here.run('export', id, '-o', file);
  const there = commandsIn();
  const [imported] = (await there.json('import', file)).traces;
  model.requests.length = 0;

  const good = { '--call': '1', '--edits': editsFile({}), '--expect': '(none)', '--samples': '2' };
  const attempt = (changes: object, where = here, trace = id) =>
    where.run('try', trace, ...Object.entries({ ...good, ...changes }).flat());
  const refusals = await Promise.all([
    attempt({ '--call': '3' }),
    attempt({ '--expect': 'get_wether' }),
    attempt({ '--edits': editsFile({ get_wether: { description: RAIN } }) }),
    attempt({ '--edits': editsFile({ get_weather: RAIN }) }),
    attempt({}, there, imported.id),
  ]);
  expect(refusals.map(({ status, stderr }) => `${status} ${stderr}`)).toEqual([
    expect.stringMatching(/^2 .*no model call 3: .* has 2/),
    expect.stringMatching(/^2 .*"get_wether", but that call has get_weather, /),
    expect.stringMatching(/^2 .*edits get_wether, but that call has/),
    expect.stringMatching(/^2 .*not a valid edits file: get_weather: expected object/),
    expect.stringMatching(/^2 .*imported.*--agent/),
  ]);
  expect(model.requests).toHaveLength(0);

  const chosen = await attempt({ '--agent': agent }, there, imported.id);
  expect(chosen).toMatchObject({ status: 0, stderr: expect.stringContaining('same request') });
  expect(model.requests).toHaveLength(4);

  await model.close();
  const failed = await attempt({ '--samples': '1' });
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining('not be reached') });
  expect(failed.stdout).toContain('no answers · 1 failed');
});

test('the stand-in finds the renamed, rewritten tool, and temperature 0 is called out', async () => {
  const here = commandsIn();
  const { id } = await here.json('run', EXAMPLE_AGENT, 'Should I bring an umbrella in Tokyo?');
  const edits = editsFile({ get_weather: { name: 'forecast', description: RAIN } });
  const asked = ['--call', '1', '--edits', edits, '--expect', 'forecast', '--samples', '5'];
  const trial = await here.json('try', id, ...asked);
  expect(trial).toMatchObject({ before: { passed: 0 }, after: { choices: { forecast: 5 } } });
  expect(trial.voidedBy).toContain('repeat one answer');
  expect(trial.caveats.map(({ code }: { code: string }) => code)).toEqual(['greedy', 'builtin']);
});
