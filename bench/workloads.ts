import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeProtobuf } from '../src/main/otlp/protobuf.ts';
import type { JsonObject } from '../src/shared/json.ts';
import { tracesRequest } from '../src/shared/spans/testing/spans.ts';
import { agentSpans, smallSpans } from './agent-spans.ts';
import { scaled } from './section.ts';

const MAX_REQUEST_SPANS = 512;
const MAX_REQUEST_BYTES = 4_000_000;
/** Longer than any word of the vocabulary. */
const PLANTED_WORD = 'quartermaster';
const PLANTED_TRACES = 5;

/** The body of an OTLP/HTTP request, in protobuf. */
type Request = Uint8Array<ArrayBuffer>;

/** What to send. The same shape always gives the same bytes. */
export interface Shape {
  name: string;
  traces: number;
  /** A word, and how many traces have it. */
  search: { word: string; traces: number } | null;
  generate(): Iterable<JsonObject>;
}

export interface Workload<Requests extends Iterable<Request> = Iterable<Request>> extends Shape {
  requests: Requests;
  spans: number;
  bytes: number;
}

function encode(shape: Shape, keep: (request: Request) => void): Omit<Workload, 'requests'> {
  let batch: string[] = [];
  let [batchBytes, bytes, spans] = [0, 0, 0];
  function flush(): void {
    const json = JSON.stringify(tracesRequest([])).replace('[]', () => `[${batch.join()}]`);
    const request = encodeProtobuf('traces', json);
    keep(request);
    bytes += request.length;
    [batch, batchBytes] = [[], 0];
  }
  for (const span of shape.generate()) {
    // Its protobuf is always the smaller.
    const json = JSON.stringify(span);
    const isFull =
      batch.length === MAX_REQUEST_SPANS || batchBytes + json.length > MAX_REQUEST_BYTES;
    if (isFull && batch.length > 0) flush();
    batch.push(json);
    batchBytes += json.length;
    spans++;
  }
  flush();
  return { ...shape, spans, bytes };
}

function inMemory(shape: Shape): Workload<Request[]> {
  const requests: Request[] = [];
  return { ...encode(shape, (request) => requests.push(request)), requests };
}

/** For a workload too large to hold. Generating it while it is sent would count as the subject's time. */
export function onDisk(shape: Shape, folder: string): Workload {
  mkdirSync(folder, { recursive: true });
  let count = 0;
  const sizes = encode(shape, (request) => writeFileSync(join(folder, `${count++}`), request));
  function* read(): Generator<Request> {
    for (let at = 0; at < count; at++) yield readFileSync(join(folder, `${at}`));
  }
  return { ...sizes, requests: { [Symbol.iterator]: read } };
}

function many(scale: number): Shape {
  const traces = scaled(500, scale);
  // The last trace is one, so a search shows whether the index has caught up.
  const planted = new Set(
    Array.from({ length: PLANTED_TRACES }, (_, at) =>
      Math.round((at * (traces - 1)) / (PLANTED_TRACES - 1)),
    ),
  );
  function* generate(): Generator<JsonObject> {
    for (let number = 0; number < traces; number++) {
      yield* agentSpans(number, 10, planted.has(number) ? PLANTED_WORD : '');
    }
  }
  return { name: 'Many', traces, search: { word: PLANTED_WORD, traces: planted.size }, generate };
}

function oneTrace(name: string, generate: Shape['generate']): Shape {
  return { name, traces: 1, search: null, generate };
}

export const SHAPES = {
  many,
  long: (scale: number) => oneTrace('Long', () => agentSpans(0, scaled(200, scale))),
  wide: (scale: number) => oneTrace('Wide', () => smallSpans(scaled(10_000, scale))),
};

export const WORKLOADS = {
  many: (scale: number) => inMemory(SHAPES.many(scale)),
  long: (scale: number) => inMemory(SHAPES.long(scale)),
  wide: (scale: number) => inMemory(SHAPES.wide(scale)),
};
