import {
  ANSWER,
  ARGS,
  asDocument,
  asLines,
  CALL,
  CHAT_TOOLS,
  json,
  QUESTION,
  RESULT,
  timeAt,
  USAGE,
} from './sample.ts';
import { CONVENTIONS, LOGS_REQUESTS, TRACES_REQUESTS } from './spans.ts';

const RUNS = [
  { run_type: 'chain', name: 'job', error: 'Lost', events: [{ name: 'retry' }] },
  {
    run_type: 'llm',
    inputs: { messages: [[{ lc: 1, id: ['HumanMessage'], kwargs: { content: 'Oslo?' } }]] },
    outputs: { generations: [[{ message: CALL }]] },
    extra: { metadata: { ls_model_name: 'small' }, invocation_params: { tools: CHAT_TOOLS } },
    ...USAGE,
  },
  { run_type: 'tool', name: 'weather', inputs: { input: json(ARGS) }, outputs: { output: RESULT } },
].map((run, index) => ({
  ...run,
  id: `r${index}`,
  parent_run_id: index > 0 ? 'r0' : null,
  start_time: timeAt(index),
  end_time: timeAt(index > 0 ? index + 1 : 9),
}));

const OBSERVATIONS = [
  {
    type: 'GENERATION',
    input: json([QUESTION]),
    output: CALL,
    usageDetails: { input: 1, output: 2 },
  },
  { type: 'SPAN', name: 'weather', input: ARGS, output: '"Snow"', level: 'ERROR' },
  { type: 'GENERATION', input: [QUESTION, CALL, RESULT], output: ANSWER, metadata: { scope: {} } },
].map((row, index) => ({
  ...row,
  id: `o${index}`,
  traceId: 't',
  startTime: timeAt(index),
  endTime: timeAt(index + 1),
}));

const ATTRIBUTES = CONVENTIONS[0] ?? [];

export const SPAN_FILES = [
  ...TRACES_REQUESTS.slice(0, 2).map((request, index) => asLines([request, LOGS_REQUESTS[index]])),
  asDocument({ runs: RUNS }),
  asLines([
    { ...RUNS[0], trace_id: 'r0', child_runs: RUNS.slice(1) },
    { id: 'r0', trace_id: 'r0', operation: 'patch', outputs: ANSWER },
  ]),
  asDocument({ id: 't', timestamp: timeAt(0), bookmarked: false, observations: OBSERVATIONS }),
  asDocument({ batch: OBSERVATIONS.map((body) => ({ type: 'observation-create', body })) }),
  asLines(
    ATTRIBUTES.map((attributes, index) => ({
      name: 'step',
      context: { trace_id: '0xa1', span_id: `0xb${index}` },
      parent_id: index > 0 ? '0xb0' : null,
      start_time: timeAt(index),
      end_time: timeAt(5),
      status: { status_code: 'OK' },
      events: [{ name: 'note', timestamp: timeAt(1), attributes: {} }],
      attributes,
    })),
  ),
  asDocument({
    processes: { p1: { serviceName: 'forecaster', tags: [] } },
    spans: ATTRIBUTES.map((attributes, index) => ({
      traceID: 'a1',
      spanID: `b${index}`,
      processID: 'p1',
      operationName: 'step',
      references: index > 0 ? [{ traceID: 'a1', spanID: 'b0' }] : [],
      startTime: 1.7e15 + index,
      duration: 5000,
      logs: [{ timestamp: 1.7e15, fields: [{ key: 'event', value: 'note' }] }],
      tags: Object.entries({ ...attributes, error: false }).map(([key, value]) => ({ key, value })),
    })),
  }),
];
