import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const MEGABYTE = 2 ** 20;
const json = JSON.stringify;
const DEEP = `${'{"a":'.repeat(200_000)}1${'}'.repeat(200_000)}`;
const SLOW_TEXT = `${'a'.repeat(60)}!`;
const SLOW_PATTERN = { properties: { word: { pattern: '^(a+)+$' } } };

/** Written out, it is 2^40 schemas, and each of them fails. */
const BLOW_UP = {
  type: 'object',
  $ref: '#/$defs/0',
  $defs: Object.fromEntries(
    Array.from({ length: 41 }, (_, level) => {
      const next = { $ref: `#/$defs/${level + 1}` };
      return [level, level < 40 ? { anyOf: [next, next] } : { required: ['never'] }];
    }),
  ),
};

const toolsWith = (parameters: object) => [
  { type: 'function', function: { name: 't', parameters } },
];

const callOf = (parameters: object, args = json({ word: SLOW_TEXT })) =>
  json({
    tools: toolsWith(parameters),
    messages: [
      { role: 'user', content: 'Go' },
      { role: 'assistant', tool_calls: [{ id: 'c', function: { name: 't', arguments: args } }] },
    ],
  });

/** A megabyte of text that one event refers to 100,000 times. */
const UNPACKING = json({
  format: 'loopscope-trace',
  version: 1,
  trace: { id: 'large', title: 'Large', rerunOf: null },
  events: [{ type: 'mcp.frame', body: { chain: 'link100000' } }],
  contents: Object.fromEntries([
    ['text', 'a'.repeat(MEGABYTE)],
    ...Array.from({ length: 100_001 }, (_, at) => [
      `link${at}`,
      [at ? `link${at - 1}` : null, 'text'],
    ]),
  ]),
});

export interface CommandCase {
  name: string;
  args: string[];
  /** 2 is a refusal. A costly schema is no reason to refuse the trace that holds it. */
  status: number;
  says: RegExp;
}

export function commandCases(folder: string): CommandCase[] {
  let count = 0;
  function file(content: string, size?: number): string {
    const path = join(folder, `file-${++count}`);
    writeFileSync(path, content);
    if (size) truncateSync(path, size);
    return path;
  }
  const [huge, deep] = [file('{', 9 * 2 ** 30), file(DEEP)];
  const agent = file(json({ model: { api: 'builtin' } }));
  const rows: [string, string[], RegExp, number?][] = [
    ['an agent of 9 GB', ['run', huge, 'Hi'], /limit of 10 MB/],
    ['a suite of 9 GB', ['test', huge], /limit of 50 MB/],
    ['tools to lint of 9 GB', ['lint', huge], /limit of 20 MB/],
    ['MCP servers of 9 GB', ['import-servers', agent, huge], /limit of 20 MB/],
    ['an import of 9 GB', ['import', huge], /8 GB/],
    ['a record of 1 GB', ['import', file('{"a":"', 2 ** 30)], /limit of 256 MB|not UTF-8/],
    ['a trace file that unpacks to 100 GB', ['import', file(UNPACKING)], /400 MB/],
    ['a deep agent', ['run', deep, 'Hi'], /500 levels/],
    ['a deep import', ['import', deep], /more than 500 deep/],
    ['deep arguments', ['import', file(callOf({}, DEEP))], /Imported/, 0],
    ['a slow pattern', ['import', file(callOf(SLOW_PATTERN))], /Imported/, 0],
    ['references that blow up', ['import', file(callOf(BLOW_UP))], /Imported/, 0],
    ['the same, linted', ['lint', file(json(toolsWith(BLOW_UP))), '--json'], /"findings"/, 1],
  ];
  return rows.map(([name, args, says, status = 2]) => ({ name, args, says, status }));
}

export interface RequestCase {
  name: string;
  headers: Record<string, string>;
  body: string | Uint8Array<ArrayBuffer>;
  status: number;
}

/** For `POST /v1/traces`. */
export function requestCases(): RequestCase[] {
  const asJson = { 'content-type': 'application/json' };
  const member = gzipSync(Buffer.alloc(16 * MEGABYTE, ' '));
  const value = `${'{"arrayValue":{"values":['.repeat(100_000)}${']}}'.repeat(100_000)}`;
  const span = `{"traceId":"${'a'.repeat(32)}","spanId":"${'b'.repeat(16)}","attributes":[{"key":"k","value":${value}}]}`;
  return [
    {
      name: 'OTLP of 100 MB',
      headers: asJson,
      body: Buffer.alloc(100 * MEGABYTE, ' '),
      status: 413,
    },
    {
      name: 'OTLP that unzips to 16 GB',
      headers: { ...asJson, 'content-encoding': 'gzip' },
      body: Buffer.concat(Array.from({ length: 1024 }, () => member)),
      status: 413,
    },
    {
      name: 'a deep OTLP attribute',
      headers: asJson,
      body: `{"resourceSpans":[{"scopeSpans":[{"spans":[${span}]}]}]}`,
      status: 400,
    },
  ];
}
