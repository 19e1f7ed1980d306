import { expect, test } from 'vitest';
import { InputError } from '../../shared/errors.ts';
import { listModels } from './list-models.ts';
import { startScriptedModel } from './testing/scripted-model.ts';

test('lists the names in order, with the key, from an address pasted with its route', async () => {
  await using server = await startScriptedModel([{ body: '{"data":[{"id":"b"},{"id":"a"},{}]}' }]);
  const baseUrl = `${server.baseUrl}/chat/completions`;
  expect(await listModels({ baseUrl, apiKey: 'key' })).toEqual(['a', 'b']);
  expect(server.requests).toMatchObject([
    { url: '/v1/models', headers: { authorization: 'Bearer key' } },
  ]);
});

test.each([
  [{ status: 401, text: 'No key' }, 'answered 401 with “No key”'],
  [{ body: '<title>Welcome</title>' }, 'not a list of models'],
])('gives the cause of %j', async (reply, cause) => {
  await using server = await startScriptedModel([reply]);
  const listing = listModels({ baseUrl: server.baseUrl });
  await expect(listing).rejects.toThrow(InputError);
  await expect(listing).rejects.toThrow(cause);
});
