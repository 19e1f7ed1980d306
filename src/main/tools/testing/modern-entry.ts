import { PassThrough } from 'node:stream';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { createExampleServer } from '../../example-server/server.ts';

console.error('started');
const input = new PassThrough();
// To the client, a server that holds its input back is one that is slow to start.
if (process.argv[2] === 'late') input.cork();
process.stdin.on('data', (chunk) => chunk.includes('"initialize"') && input.uncork()).pipe(input);
serveStdio(createExampleServer, { legacy: 'reject', transport: new StdioServerTransport(input) });
