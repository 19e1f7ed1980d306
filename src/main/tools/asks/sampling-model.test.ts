import { expect, test } from 'vitest';
import { textMessage, textOf } from '../../../shared/trace/message.ts';
import { startScriptedModel } from '../../models/testing/scripted-model.ts';
import { samplingModel } from './sampling-model.ts';

test.each([
  ['chat', {}, { max_tokens: 5 }],
  ['chat', { max_completion_tokens: 3 }, { max_completion_tokens: 3 }],
  ['responses', {}, { max_output_tokens: 16 }],
  ['anthropic', { max_tokens: 9000, thinking: { budget_tokens: 2000 } }, { max_tokens: 5 }],
] as const)("on %s with %j, the server's limit is sent as %j", async (api, params, limit) => {
  await using server = await startScriptedModel(['Hello.'], api);
  const model = { ...server.settings, params };
  const sampling = samplingModel(model, () => ({
    agent: { model },
    apiKey: undefined,
    secrets: [],
  }));
  const { message } = await sampling.complete(
    {
      kind: 'sampling',
      model: '',
      messages: [textMessage('user', 'Hi')],
      maxTokens: 5,
      wishes: {},
    },
    new AbortController().signal,
  );
  expect(textOf(message.parts)).toBe('Hello.');
  const sent = Object.entries(server.requests[0]?.body ?? {});
  expect(Object.fromEntries(sent.filter(([name]) => /^(max_|thinking)/.test(name)))).toEqual(limit);
});

test('a reply that broke off is not passed to the server as a whole one', async () => {
  await using server = await startScriptedModel([{ text: 'Delete all but', drop: true }]);
  const model = server.settings;
  const sampling = samplingModel(model, () => ({
    agent: { model },
    apiKey: undefined,
    secrets: [],
  }));
  const messages = [textMessage('user', 'Hi')];
  const question = { kind: 'sampling' as const, model: '', messages, maxTokens: null, wishes: {} };
  await expect(sampling.complete(question, new AbortController().signal)).rejects.toThrow(
    'The reply was cut off',
  );
});
