import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { JsonObject } from '../../../shared/json.ts';
import { pour } from '../../testing/pour.ts';

export type Quirk =
  | 'ignores-probe'
  | 'dies-on-probe'
  | 'never-answers'
  | 'logs-on-stdout'
  | 'pages'
  | 'cursor-repeats'
  | 'endless-pages'
  | 'promises-output'
  | 'malformed-tool';

interface Request {
  id: number;
  method: string;
  params?: {
    name?: string;
    cursor?: string;
    arguments?: JsonObject;
    _meta?: { progressToken?: number };
  };
}

type Tool = (args: JsonObject, request: Request) => void;

const has = (quirk: Quirk) => process.argv.includes(quirk);
// The spaces show whether a recorded frame is the exact text.
const send = (message: JsonObject) =>
  process.stdout.write(`{ "jsonrpc" : "2.0", ${JSON.stringify(message).slice(1)}\n`);
const say = ({ id }: Request, text: string) =>
  send({ id, result: { content: [{ type: 'text', text }] } });
const announce = () => send({ method: 'notifications/tools/list_changed' });
const progress = ({ params }: Request, count: number) =>
  send({
    method: 'notifications/progress',
    params: { progressToken: params?._meta?.progressToken, progress: count },
  });

let listFails = false;
let onCancelled = () => {};

function writeBlocking(text: string): void {
  for (let rest = Buffer.from(text); rest.length > 0;) {
    try {
      rest = rest.subarray(writeSync(2, rest));
    } catch {
      // The pipe is full, so try again until the client reads it.
    }
  }
}

const tools: Record<string, Tool> = {
  /** Its arguments are the members of its response. */
  answer: (members, { id }) => send({ id, ...members }),
  large({ megabytes }, request) {
    say(request, 'x'.repeat(Number(megabytes) * 1024 * 1024));
  },
  print(_, request) {
    console.log('looking it up');
    say(request, 'done');
  },
  flood_stderr(_, request) {
    writeBlocking(`${'noise '.repeat(20)}\n`.repeat(10_000));
    say(request, 'done');
  },
  /** Writes the text without end, with the request's id in place of `$ID`. */
  pour({ text, to }, { id }) {
    const stream = to === 'stderr' ? process.stderr : process.stdout;
    pour(
      stream.on('error', () => process.exit(0)),
      String(text).replace('$ID', String(id)),
    );
  },
  crash() {
    writeBlocking('out of cheese\n');
    process.exit(3);
  },
  hang(_, request) {
    onCancelled = () => progress(request, 1);
  },
  tick(_, request) {
    let count = 0;
    const timer = setInterval(() => progress(request, ++count), 10);
    onCancelled = () => clearInterval(timer);
  },
  change({ announced }, request) {
    tools.added = (_, call) => say(call, 'new');
    delete tools.print;
    if (announced === 'before') announce();
    say(request, 'changed');
    if (announced === 'after') setTimeout(announce, 5);
  },
  break_list(_, request) {
    listFails = true;
    announce();
    say(request, 'broken');
  },
};

function list({ id, params }: Request): void {
  const all: unknown[] = Object.keys(tools).map((name) => ({
    name,
    description: name === 'change' && 'added' in tools ? 'Already used' : null,
    inputSchema: { type: 'object' },
    outputSchema: has('promises-output') ? { type: 'object', required: ['celsius'] } : null,
  }));
  if (has('malformed-tool')) all.unshift({ name: 'broken', inputSchema: 'none' });
  if (listFails) send({ id, error: { code: -32603, message: 'The list is broken' } });
  else if (has('cursor-repeats')) send({ id, result: { tools: all, nextCursor: 'again' } });
  else if (has('endless-pages')) send({ id, result: { tools: all, nextCursor: String(id) } });
  else if (!has('pages')) send({ id, result: { tools: all } });
  else {
    // The first cursor is the empty string, which is valid.
    const index = params?.cursor === undefined ? 0 : params.cursor.length + 1;
    const nextCursor = index + 1 < all.length ? '>'.repeat(index) : undefined;
    send({ id, result: { tools: [all[index]], nextCursor } });
  }
}

function handle(request: Request): void {
  const { id, method, params } = request;
  if (method === 'initialize') {
    const serverInfo = { name: 'odd', version: '1' };
    const capabilities = { tools: { listChanged: true } };
    send({ id, result: { protocolVersion: '2025-06-18', capabilities, serverInfo } });
  } else if (method === 'tools/list') list(request);
  else if (method === 'tools/call') tools[params?.name ?? '']?.(params?.arguments ?? {}, request);
  else if (method === 'notifications/cancelled') onCancelled();
  else if (method !== 'server/discover') return;
  else if (has('dies-on-probe')) process.exit(1);
  else if (!has('ignores-probe'))
    send({ id, error: { code: -32601, message: 'Method not found' } });
}

writeBlocking(`started as ${process.pid}\n`);
if (has('logs-on-stdout')) console.log('odd server ready');
process.on('SIGUSR2', announce);
createInterface(process.stdin)
  .on('line', (line) => has('never-answers') || handle(JSON.parse(line)))
  .on('close', () => process.exit(0));
