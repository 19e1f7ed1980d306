import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

// Lists the tools in the JSON file that it is given, and answers each call with its arguments.
// A tool named `wait` reports progress once, and then waits to be cancelled.
const tools = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
const server = new Server({ name: 'listed', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler('tools/list', () => ({ tools }));
server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
  if (params.name === 'wait') {
    const progress = { progressToken: mcpReq._meta?.progressToken ?? 0, progress: 1, total: 2 };
    await mcpReq.notify({ method: 'notifications/progress', params: progress });
    await once(mcpReq.signal, 'abort');
  }
  return { content: [{ type: 'text', text: JSON.stringify(params.arguments) }] };
});
await server.connect(new StdioServerTransport());
