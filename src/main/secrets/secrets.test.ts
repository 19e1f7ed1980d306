import { expect, test } from 'vitest';
import { textOf } from '../../shared/trace/message.ts';
import { runAgent } from '../agent/testing/run-agent.ts';
import { bytesUnder } from '../testing/scratch.ts';
import { everythingServer } from '../tools/testing/servers.ts';
import { secretsInAgent } from './find-secrets.ts';
import { Masker } from './masker.ts';

const KEY = 'sk-planted-4f9a1c77';
const TOKEN = 'to"ken/with\\odd chars';

test('no secret reaches the store or an export, though the model and the server get them', async () => {
  const { report, requests, store, id, home, events } = await runAgent(
    [
      { status: 500, text: `Bad key ${KEY}`, headers: { 'retry-after': '0' } },
      `Thought: ${KEY} is mine.\nAction: get-env\nAction Input: {}`,
      `Final Answer: It is ${TOKEN}, I see.`,
    ],
    {
      format: 'react',
      prompt: `My key is ${KEY}`,
      model: { apiKeyEnv: 'PLANTED_KEY' },
      variables: { PLANTED_KEY: KEY, PLANTED_TOKEN: TOKEN },
      mcpServers: {
        all: {
          ...everythingServer,
          env: { A: '${PLANTED_TOKEN}', B: 'written-in-the-file', PIN: '1234' },
        },
      },
    },
  );
  expect(requests[0]?.headers.authorization).toBe(`Bearer ${KEY}`);
  expect(requests[2]?.raw).toContain('written-in-the-file');
  expect(report).toMatchObject({ title: 'My key is [masked]', answer: 'It is [masked], I see.' });
  expect((await events('run.started'))[0]?.agent.mcpServers?.all?.env).toEqual({
    A: '${PLANTED_TOKEN}',
    B: '[masked]',
    PIN: '[masked]',
  });

  const streamed = (await events('model.delta')).map(({ text }) => text).join('');
  expect(streamed).toContain('It is [masked], I see.');
  const stored = [(await store.export(id)).text, bytesUnder(home).toString('latin1')].join();
  expect(stored).not.toMatch(/planted-4f9a|written-in-the-file|odd chars/);

  const { message, decision } = (await events('model.ended'))[0]!;
  const { start, end } = decision.spans.find(({ role }) => role === 'action')!;
  expect(textOf(message.parts).slice(start, end)).toContain('get-env');
});

test('finds the secrets in settings, and leaves everyday values alone', () => {
  const secrets = secretsInAgent({
    model: { api: 'chat', baseUrl: 'http://127.0.0.1/v1?api_key=in-query&version=2026-01-01' },
    mcpServers: {
      remote: {
        url: 'http://me:in-address@127.0.0.1/',
        headers: { Authorization: 'Bearer in-header', Accept: 'application/json' },
      },
      local: {
        command: 'x',
        args: [
          '--api-key=in-flag',
          '--token',
          'after-flag',
          '--root',
          'some-folder',
          'postgres://me:in-argument@db/x',
        ],
        env: {
          NODE_ENV: 'production',
          DEBUG: '1',
          FOLDER: import.meta.dirname,
          PLAIN: 'in-environment',
        },
      },
    },
  });
  expect(secrets.toSorted()).toEqual([
    'after-flag',
    'in-address',
    'in-argument',
    'in-environment',
    'in-flag',
    'in-header',
    'in-query',
  ]);
});

test("a value that is one of the events' own words does not break them", () => {
  const event = { type: 'step.abandoned', at: 1, step: 'a', status: 'cancelled' } as const;
  expect(new Masker(['abandoned', 'cancelled']).event(event)).toEqual(event);
});
