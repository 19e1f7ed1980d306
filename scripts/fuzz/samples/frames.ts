import { ARGS, asLines, SCHEMA } from './sample.ts';

const ask = (id: number, method: string, params = {}) => ({ jsonrpc: '2.0', id, method, params });
const answer = (id: number, result: object) => ({ jsonrpc: '2.0', id, result });
const notify = (name: string, params: object) => ({
  jsonrpc: '2.0',
  method: `notifications/${name}`,
  params,
});

const INFO = { name: 'sky', version: '1' };
const LISTING = [
  ask(1, 'tools/list'),
  answer(1, {
    tools: [
      {
        name: 'weather',
        description: 'Tells.',
        inputSchema: SCHEMA,
        annotations: { readOnlyHint: true },
      },
    ],
  }),
];
const CALL = ask(2, 'tools/call', {
  name: 'weather',
  arguments: ARGS,
  _meta: { progressToken: 7 },
});
const CONTENT = [
  { type: 'text', text: 'Snow' },
  { type: 'image', data: 'AAAA', mimeType: 'image/png' },
  { type: 'resource', resource: { uri: 'sky://oslo', text: 'Cold' } },
  { type: 'resource_link', uri: 'sky://bergen', name: 'Bergen' },
];

/** A client's and a server's frames, in the order that they pass. */
export const SESSIONS = [
  asLines([
    ask(0, 'initialize', { clientInfo: INFO }),
    answer(0, { serverInfo: INFO, protocolVersion: '2025-11-25' }),
    ...LISTING,
    CALL,
    notify('progress', { progressToken: 7, progress: 1, total: 2, message: 'Half' }),
    answer(2, { content: CONTENT, structuredContent: { sky: 'Snow' }, isError: false }),
  ]),
  asLines([
    ...LISTING,
    CALL,
    answer(2, { resultType: 'task', taskId: 't', status: 'working' }),
    ask(3, 'tasks/get', { taskId: 't' }),
    answer(3, { taskId: 't', status: 'completed', result: { content: CONTENT.slice(0, 1) } }),
  ]),
  asLines([
    [CALL, { ...CALL, id: 3 }, { ...CALL, id: 4 }],
    { jsonrpc: '2.0', id: 2, error: { code: -32602, message: 'No such tool', data: {} } },
    notify('cancelled', { requestId: 3 }),
    answer(4, { resultType: 'input_required', requestState: 's', inputRequests: {} }),
  ]),
];
