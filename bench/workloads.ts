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

export interface Workload {
  name: string;
  /** The bodies of OTLP/HTTP requests, in protobuf. */
  requests: Uint8Array<ArrayBuffer>[];
  traces: number;
  spans: number;
  /** A word, and how many traces have it. */
  search: { word: string; traces: number } | null;
}

function batched(spans: Iterable<JsonObject>): Pick<Workload, 'requests' | 'spans'> {
  const requests: Workload['requests'] = [];
  let batch: JsonObject[] = [];
  let [bytes, count] = [0, 0];
  function send(): void {
    requests.push(encodeProtobuf('traces', JSON.stringify(tracesRequest(batch))));
    [batch, bytes] = [[], 0];
  }
  for (const span of spans) {
    // Its protobuf is always the smaller.
    const { length } = JSON.stringify(span);
    const isFull = batch.length === MAX_REQUEST_SPANS || bytes + length > MAX_REQUEST_BYTES;
    if (isFull && batch.length > 0) send();
    batch.push(span);
    bytes += length;
    count++;
  }
  send();
  return { requests, spans: count };
}

function many(scale: number): Workload {
  const traces = scaled(500, scale);
  const planted = new Set(
    Array.from({ length: PLANTED_TRACES }, (_, at) => Math.floor((at * traces) / PLANTED_TRACES)),
  );
  function* spans(): Generator<JsonObject> {
    for (let number = 0; number < traces; number++) {
      yield* agentSpans(number, 10, planted.has(number) ? PLANTED_WORD : '');
    }
  }
  const search = { word: PLANTED_WORD, traces: planted.size };
  return { name: 'Many', traces, search, ...batched(spans()) };
}

function oneTrace(name: string, spans: Iterable<JsonObject>): Workload {
  return { name, traces: 1, search: null, ...batched(spans) };
}

/** The same scale always gives the same bytes. */
export const WORKLOADS = {
  many,
  long: (scale: number) => oneTrace('Long', agentSpans(0, scaled(200, scale))),
  wide: (scale: number) => oneTrace('Wide', smallSpans(scaled(10_000, scale))),
};
