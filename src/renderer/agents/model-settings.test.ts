import { expect, test } from 'vitest';
import {
  keyNameFor,
  modelProblems,
  providerOf,
  PROVIDERS,
  withProvider,
} from './model-settings.ts';

const OPENAI = { ...withProvider({ api: 'chat' }, 'openai'), name: 'some-model' };

test('each provider can be chosen from each other', () => {
  for (const from of PROVIDERS) {
    for (const { id } of PROVIDERS) {
      expect(providerOf(withProvider(withProvider(OPENAI, from.id), id)).id).toBe(id);
    }
  }
});

test('a key does not follow to another provider, and a visit to builtin loses nothing', () => {
  expect(OPENAI.apiKeyEnv).toBe('OPENAI_API_KEY');
  expect(withProvider(OPENAI, 'other').apiKeyEnv).toBeUndefined();
  expect(withProvider(withProvider(OPENAI, 'builtin'), 'ollama').apiKeyEnv).toBeUndefined();
  expect(withProvider(withProvider(OPENAI, 'builtin'), 'openai')).toEqual(OPENAI);
});

test.each(['sk-abc', 'gsk_a1b2c3d4e5f6g7h8i9j0k1l2m3'])(
  '%s is not saved as a name',
  (apiKeyEnv) => {
    expect(Object.keys(modelProblems({ ...OPENAI, apiKeyEnv }))).toEqual(['apiKeyEnv']);
    expect(withProvider({ ...OPENAI, apiKeyEnv }, 'builtin').apiKeyEnv).toBeUndefined();
  },
);

test('every problem shows at once', () => {
  const problems = modelProblems({ api: 'chat', maxRetries: NaN });
  expect(Object.keys(problems)).toEqual(['baseUrl', 'name', 'maxRetries']);
  expect(modelProblems(OPENAI)).toEqual({});
});

test("a pasted key is named for its server, and never for the address's password", () => {
  expect(keyNameFor('http://me:secret@127.0.0.1:9/v1')).toBe('API_KEY_127_0_0_1_9');
});
