import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { callCore } from '../../src/main/server/call-core.ts';
import type { CoreAddress } from '../../src/main/server/address.ts';
import { checkFolder, scratch } from './check-folder.ts';
import { command, postSpans, startApp, until, upload } from './product.ts';
import { conversations, REQUESTS_PER_BATCH, spanRequest, startAgent } from './workloads.ts';
import { TOOLS_PER_TRACE, TRACES_PER_BATCH } from './workloads.ts';

const COMMANDS_OF_A_KIND = 4;

/** Runs an agent, takes spans, and imports a trace only to delete it. */
async function workInApp(app: CoreAddress, agentPath: string, turn: number): Promise<void> {
  const { id } = await callCore(app, 'runs.start', { agentPath, prompt: `App ${turn}` });
  for (let part = 0; part < REQUESTS_PER_BATCH; part++) {
    const answer = await postSpans(app, spanRequest(turn * REQUESTS_PER_BATCH + part).spans);
    assert.deepEqual(answer, { status: 200, text: '{}' });
  }
  const messages = [{ role: 'user', content: `Doomed ${turn}` }];
  const said = await upload(app, JSON.stringify({ messages }));
  const [doomed] = await callCore(app, 'traces.list', { search: 'doomed' });
  assert(doomed, said);
  await callCore(app, 'traces.delete', { id: doomed.id });
  const hasEnded = async () => !(await callCore(app, 'runs.active', {})).includes(id);
  await until('the run in the app ends', hasEnded, { pauseMs: 50 });
}

/**
 * The app and eight commands start together on a folder that has no database yet. Each run makes
 * `size` calls. Each import has `size` conversations of its own, and as many that all of them have.
 */
export async function writeAtOnce(size: number): Promise<{ traces: number; deleted: number }> {
  using folder = scratch();
  const home = join(folder.path, 'fresh');
  await using agent = await startAgent(folder.path, size);
  const commands = Array.from({ length: COMMANDS_OF_A_KIND }, (_, number) => {
    const file = join(folder.path, `${number}.jsonl`);
    writeFileSync(file, conversations(0, size) + conversations(number + 1, size));
    return [
      command({ home }, 'import', file),
      command({ home }, 'run', agent.path, `Command ${number}`),
    ];
  }).flat();
  let areOver = false;
  const over = Promise.allSettled(commands).then(() => (areOver = true));

  let turns = 0;
  try {
    await using app = await startApp({ home });
    do await workInApp(app, agent.path, turns++);
    while (!areOver);
    assert.equal(app.output.stderr, '');
  } finally {
    await over;
  }
  for (const { status, stderr } of await Promise.all(commands)) {
    assert(status === 0 && !/locked|held by/.test(stderr), stderr);
  }

  const traces = [...(await checkFolder(home)).values()];
  const callsOf = (source: string) =>
    traces.filter((trace) => trace.source === source).map(({ toolCalls }) => toolCalls);
  assert.deepEqual(new Set(traces.map(({ status }) => status)), new Set(['ok']));
  assert.deepEqual(callsOf('run'), Array(COMMANDS_OF_A_KIND + turns).fill(size));
  assert.deepEqual(callsOf('otlp'), Array(turns * TRACES_PER_BATCH).fill(TOOLS_PER_TRACE));
  assert.equal(callsOf('import').length, (COMMANDS_OF_A_KIND + 1) * size);
  return { traces: traces.length, deleted: turns };
}
