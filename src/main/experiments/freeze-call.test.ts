import { expect, test } from 'vitest';
import { renderContext } from '../../shared/experiment/question.ts';
import { runAgent, weatherIn } from '../agent/testing/run-agent.ts';
import { requestBody } from '../models/chat/request-body.ts';
import { freezeCall, modelCallStep } from './freeze-call.ts';

const edits = { get_weather: { name: 'forecast' }, calculator: { hidden: true } };
const forecast = (city: string) => ({ ...weatherIn(city), name: 'forecast' });

test.each([
  ['tools', { calls: [forecast('Oslo'), forecast('Tokyo')] }, { calls: [] }],
  ['react', 'Action: forecast\nAction Input: {"city": "Oslo"}', 'Action:'],
  ['structured', '{"action": "forecast", "action_input": {"city": "Oslo"}}', '{"action": '],
] as const)('every call of a %s run is rebuilt byte for byte', async (format, call, broken) => {
  const answer = format === 'tools' ? 'Mild.' : 'Final Answer: Mild.';
  const run = await runAgent([call, broken, answer, answer], {
    format,
    edits,
    system: 'Be brief.',
  });
  await run.runs.followUp(run.id, 'And tomorrow?');
  await run.ended();
  expect(run.requests).toHaveLength(4);

  const choices = [];
  for (const [index, { raw }] of run.requests.entries()) {
    const step = await modelCallStep(run.store, run.id, index + 1);
    const frozen = await freezeCall(run.store, run.id, step);
    const { request } = renderContext(frozen.context, frozen.arm, frozen.tools);
    const body = requestBody(request, { name: 'scripted', stream: true, params: {} });
    expect(JSON.stringify(body)).toBe(raw);
    expect(frozen).toMatchObject({ call: index + 1, isExact: true, needsConsent: false });
    expect(frozen.tools.at(-1)?.definition.name).toBe('calculator');
    choices.push(frozen.recordedChoice);
  }
  expect(choices).toEqual(['get_weather', '(unparsed)', '(none)', '(none)']);
});
