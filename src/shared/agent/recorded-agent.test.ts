import { expect, test } from 'vitest';
import type { Agent } from './agent.ts';
import { MASK } from './masked.ts';
import { adoptAgent, reachOf } from './recorded-agent.ts';

const RECORDED: Agent = {
  name: 'Support',
  model: { api: 'chat', baseUrl: 'https://models.example/v1', name: 'm', apiKeyEnv: 'MODEL_KEY' },
  mcpServers: {
    files: {
      command: 'node',
      args: ['my server.js', 'a\u202Eb\nc'],
      cwd: '/srv',
      env: { TOKEN: MASK, HOME: '${HOME}' },
    },
    web: { url: `https://tools.example/?key=${MASK}`, headers: { Authorization: MASK } },
  },
};

test('every address, command and variable is listed, with nothing invisible', () => {
  expect(reachOf(adoptAgent(RECORDED).agent)).toEqual([
    {
      name: 'Model',
      verb: 'Contacts',
      target: 'https://models.example/v1',
      details: ['Asks for m', 'Sends it your key from MODEL_KEY'],
    },
    {
      name: 'files',
      verb: 'Starts',
      target: "node 'my server.js' 'a\\u{202e}b\\u{a}c'",
      details: ['In the folder /srv', 'With the variable HOME=${HOME}'],
    },
    { name: 'web', verb: 'Contacts', target: `https://tools.example/?key=${MASK}`, details: [] },
  ]);
});

test('secrets that were masked are named as missing', () => {
  expect(adoptAgent(RECORDED).missing).toEqual(['TOKEN', 'Authorization', 'a part of web']);
});
