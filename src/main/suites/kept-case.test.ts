import { expect, test } from 'vitest';
import { runAgent } from '../agent/testing/run-agent.ts';
import { freezeCall, modelCallStep } from '../experiments/freeze-call.ts';
import { keptCase } from './kept-case.ts';

test("a kept case has the conversation in chat form, under the servers' tool names", async () => {
  const { store, report } = await runAgent(
    ['Action: forecast\nAction Input: {"city": "Oslo"}', 'Final Answer: Cold.'],
    { format: 'react', system: 'Be brief.', edits: { get_weather: { name: 'forecast' } } },
  );
  const keep = async (call: number) => {
    const step = await modelCallStep(store, report.id, call);
    return keptCase((await freezeCall(store, report.id, step)).context, { expect: null });
  };
  expect(await keep(1)).toEqual({ prompt: 'Go on.', expect: null });
  expect((await keep(2)).messages).toMatchObject([
    { role: 'user', content: 'Go on.' },
    { tool_calls: [{ function: { name: 'get_weather', arguments: '{"city": "Oslo"}' } }] },
    { role: 'tool', content: report.toolCalls[0]?.result },
  ]);
});
