import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { CaptureWriter } from '../../shared/capture/capture-writer.ts';
import { REBUILT_NOTE } from '../../shared/export/curl-notes.ts';
import type { TraceEvent } from '../../shared/trace/event.ts';
import { textMessage, type Message } from '../../shared/trace/message.ts';
import { exchange } from '../../shared/trace/testing/events.ts';
import type { Store } from '../store/store.ts';
import { record } from '../store/testing/record.ts';
import { isPosix } from '../testing/platform.ts';
import { scratchFile, scratchFolder, scratchStore } from '../testing/scratch.ts';
import { serveHttp } from '../tools/testing/http-servers.ts';
import { curlCommand } from './curl-command.ts';
import { sendExport, writeExport } from './export-trace.ts';
import { storedSource } from './source.ts';

const TOOL = { name: 'add', description: 'Adds.', parameters: {}, sentAs: '', origin: null };
const CALL: Message = {
  role: 'assistant',
  parts: [{ type: 'call', callId: 'c1', name: 'add', argumentsText: '{"a":9007199254740993}' }],
  providerFields: { signature: 'opaque' },
};
const RESULT: Message = {
  role: 'tool',
  parts: [{ type: 'result', callId: 'c1', content: [{ type: 'text', text: '3' }], isError: false }],
};

async function captured(store: Store, calls: [context: Message[], reply: Message][]) {
  const events: TraceEvent[] = [];
  const writer = new CaptureWriter({ via: 'file', origin: 'test', emit: (e) => events.push(e) });
  for (const [context, message] of calls) {
    writer.endModelCall(writer.beginModelCall({ context, tools: [TOOL], model: 'm' }), { message });
  }
  writer.end();
  const id = await store.openCaptured({ title: 'Sum', source: 'import' });
  await store.append(id, events);
  return storedSource(store, id);
}

/** Runs a command in a real shell, against a server that keeps what it got. */
async function runAgainstServer(commandFor: (url: string) => string) {
  const got = Promise.withResolvers<{ url?: string; headers: object; body: string }>();
  const { url } = await serveHttp(async (request, response) => {
    got.resolve({ url: request.url, headers: request.headers, body: await readText(request) });
    response.end();
  });
  const cwd = scratchFolder();
  const env = { PATH: process.env.PATH, OPENAI_API_KEY: 'the key', OPENAI_BASE_URL: url };
  await promisify(execFile)('sh', [scratchFile('call.sh', commandFor(url))], { env, cwd });
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
  return got.promise;
}

test('JSONL has one line for each conversation, however their calls interleave', async () => {
  const [ask, other] = [textMessage('user', 'Add'), textMessage('user', 'Hello')];
  const source = await captured(await scratchStore(), [
    [[ask], CALL],
    [[other], textMessage('assistant', 'Hi')],
    [[ask, CALL, RESULT], textMessage('assistant', 'Three')],
  ]);
  const { text, fileName } = await writeExport(source, 'openai');
  const lines = text.trimEnd().split('\n');
  const call = { name: 'add', arguments: '{"a":9007199254740993}' };
  expect(fileName).toMatch(/^sum-\w{8}\.jsonl$/);
  expect(lines.map((line) => JSON.parse(line).messages)).toEqual([
    [
      { role: 'user', content: 'Add' },
      {
        role: 'assistant',
        content: null,
        tool_calls: [{ id: 'c1', type: 'function', function: call }],
      },
      { role: 'tool', tool_call_id: 'c1', content: '3' },
      { role: 'assistant', content: 'Three' },
    ],
    [
      { role: 'user', content: 'Hello' },
      { role: 'assistant', content: 'Hi' },
    ],
  ]);
  expect(JSON.parse(lines[0]!).tools[0].function.name).toBe('add');
});

const TRICKY = `@it's "$(touch ran)" \`touch ran\` \\n \\c é\n !! %s`;

test.runIf(isPosix).each([
  ['short', TRICKY],
  ['long', TRICKY.repeat(5000)],
  ['with control characters', `${TRICKY}\r\n\t\u001b1\0\u009b`],
])('curl sends the exact body, and nothing in it runs: %s', async (_, body) => {
  const headers = {
    authorization: '[masked]',
    'x-note': "'$(touch ran)'",
    '@call.sh': 'x',
    'content-length': '1',
  };
  const got = await runAgainstServer((url) =>
    curlCommand({ url: `${url}?a=[1]'&t={x}`, headers, body, keyVariable: 'OPENAI_API_KEY' }),
  );
  expect(got.body).toBe(body);
  expect(got.url).toBe("/mcp?a=[1]'&t={x}");
  expect(got.headers).toMatchObject({
    authorization: 'Bearer the key',
    'x-note': headers['x-note'],
  });
});

test.runIf(isPosix)('curl rebuilds a request that was not recorded, and says so', async () => {
  const ask = textMessage('user', "What's 1 + 2?");
  const source = await captured(await scratchStore(), [[[ask], CALL]]);
  const { text } = await writeExport(source, 'curl', 1);
  expect(text.startsWith(REBUILT_NOTE)).toBe(true);
  const got = await runAgainstServer(() => text);
  expect(got.url).toBe('/mcp/chat/completions');
  expect(JSON.parse(got.body)).toMatchObject({
    model: 'm',
    messages: [{ role: 'user', content: "What's 1 + 2?" }],
    tools: [{ function: { name: 'add' } }],
  });
  await expect(writeExport(source, 'curl', 2)).rejects.toThrow('the trace has 1 model call.');
  await expect(writeExport(source, 'html', 1)).rejects.toThrow('holds the whole trace');
  await expect(writeExport(source, 'constructor')).rejects.toThrow('There is no format');
  const to = { url: 'http://127.0.0.1:1', headers: [] };
  await expect(sendExport(source, 'html', to)).rejects.toThrow('only be written to a file');
});

test('a page keeps markup as text, and is small', async () => {
  const store = await scratchStore();
  const markup = '</title></script><!--<script>alert(1)</script>';
  const id = await record(store, exchange(markup, markup), markup);
  const { text } = await writeExport(await storedSource(store, id), 'html');
  expect(text).not.toContain('<script>alert');
  expect(text.match(/<\/script/gi)).toHaveLength(2);
  expect(text).toMatch(/content="default-src 'none'; script-src 'sha256-/);
  // A browser would change these, and then refuse the script for its hash.
  expect(['\0', '\r'].filter((character) => text.includes(character))).toEqual([]);
  expect(text.length).toBeLessThan(2_000_000);
});
