import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { seededProse } from '../words.ts';
import { TOOLS } from './conversations.ts';

const RESULT_LENGTH = 1000;

serveStdio(() => {
  const prose = seededProse(7);
  const server = new Server({ name: 'bench', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({
    tools: TOOLS.map(({ parameters, ...tool }) => ({ ...tool, inputSchema: parameters })),
  }));
  server.setRequestHandler('tools/call', () => ({
    content: [{ type: 'text', text: prose(RESULT_LENGTH) }],
  }));
  return server;
});
