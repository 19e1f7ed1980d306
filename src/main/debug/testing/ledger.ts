import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { serveModernHttp } from '../../tools/testing/http-servers.ts';

/** An MCP server that notes every call, so that a test can tell which tools really ran. */
export async function startLedger() {
  const ledger = {
    calls: [] as string[],
    readDescription: 'Reads a key.',
    /** While true, a call with the key `hang` never ends. */
    hangs: true,
  };
  const tool = (name: string) => async (args: { key: string }) => {
    const count = ledger.calls.push(`${name} ${args.key}`);
    if (args.key === 'hang' && ledger.hangs) await new Promise(() => {});
    const text = `${name} of ${args.key}, call ${count}`;
    return { content: [{ type: 'text' as const, text }], isError: args.key === 'bad' };
  };
  const { url } = await serveModernHttp(() => {
    const server = new McpServer({ name: 'ledger', version: '1.0.0' });
    const inputSchema = z.object({ key: z.string() });
    const description = ledger.readDescription;
    const annotations = { readOnlyHint: true };
    server.registerTool('read', { description, inputSchema, annotations }, tool('read'));
    server.registerTool('write', { description: 'Writes a key.', inputSchema }, tool('write'));
    return server;
  });
  return Object.assign(ledger, { mcpServers: { ledger: { url } } });
}

export const read = (key: unknown) => ({ name: 'read', arguments: { key } });
export const write = (key: unknown) => ({ name: 'write', arguments: { key } });
