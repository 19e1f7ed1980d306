import { z } from 'zod';
import {
  agentSchema,
  approveModeSchema,
  editsSchema,
  formatIdSchema,
  serverSettingsSchema,
  toolEditSchema,
} from '../agent/agent.ts';
import { noteSchema, severitySchema } from '../trace/decision.ts';
import { approvalAnswerSchema, EVENT_TYPES, traceEventSchema } from '../trace/event.ts';
import { stepSchema } from '../trace/step.ts';
import { traceListingSchema, traceSummarySchema } from '../trace/summary.ts';
import { toolDefinitionSchema } from '../trace/tool.ts';
import { call, id, nothing, path } from './call.ts';
import { CATALOGUE_CALLS, MAX_NOTE_LENGTH } from './catalogue-calls.ts';
import { COMPARE_CALLS, PRICE_CALLS } from './compare-calls.ts';
import { DEBUG_CALLS } from './debug-calls.ts';
import { EXPERIMENT_CALLS } from './experiment-calls.ts';
import { KEY_CALLS } from './key-calls.ts';
import { MODEL_CALLS } from './model-calls.ts';
import { EXPORT_CALLS } from './export-calls.ts';
import { PROXY_CALLS } from './proxy-calls.ts';
import { REMARK_CALLS } from './remark-calls.ts';
import { SERVER_IMPORT_CALLS } from './server-import-calls.ts';
import { SIGN_IN_CALLS } from './sign-in-calls.ts';
import { SERVER_CALLS } from './server-calls.ts';
import { SUGGESTION_CALLS } from './suggestion-calls.ts';
import { SUITE_CALLS } from './suite-calls.ts';
import { TOOL_FILE_CALLS } from './tool-file-calls.ts';
import { UNDO_CALLS } from './undo-calls.ts';

export const MAX_PAGE_SIZE = 5000;
export const HEARTBEAT_MS = 10_000;

const prompt = z.string().regex(/\S/, 'write a message first');
const pageSize = z.number().int().min(1).max(MAX_PAGE_SIZE);
const afterSeq = z.number().int().nonnegative().default(0);

const traceQuerySchema = z.object({
  search: z.string().max(1000).optional(),
  /** Only traces with a finding of this code, and of this severity or a worse one. */
  finding: z.string().max(1000).optional(),
  severity: severitySchema.optional(),
  tag: z.string().max(2000).optional(),
});

const agentEntrySchema = z.object({
  /** The agent file, which is also the agent's identity. */
  path,
  name: z.string(),
  /** False for a file outside the data folder, which Loopscope edits but never deletes. */
  managed: z.boolean(),
  /** Null when the file cannot be read; `problem` then says why. */
  agent: agentSchema.nullable(),
  problem: z.string().nullable(),
});

/** Each call is `POST /api/<name>` with a JSON body. A refusal is `{ error }` with status 400. */
export const CALLS = {
  /** Newest first. */
  'traces.list': call(
    traceQuerySchema.extend({
      limit: pageSize.default(50),
      offset: z.number().int().nonnegative().default(0),
    }),
    z.array(traceListingSchema),
  ),
  'traces.count': call(traceQuerySchema, z.number()),
  /** Each code that some trace has a finding of, and how many traces do. */
  'traces.findingCodes': call(nothing, z.array(z.object({ code: z.string(), traces: z.number() }))),
  /** Null when there is no such trace. */
  'traces.get': call(z.object({ id }), traceSummarySchema.nullable()),
  /** The steps that changed after `afterSeq`, in order of `lastSeq`. */
  'traces.steps': call(
    z.object({ id, afterSeq, limit: pageSize.default(MAX_PAGE_SIZE) }),
    z.array(stepSchema),
  ),
  /** Whole events, in order. */
  'traces.events': call(
    z.object({
      id,
      step: id.optional(),
      types: z.array(z.enum(EVENT_TYPES)).optional(),
      afterSeq,
      limit: pageSize.default(MAX_PAGE_SIZE),
    }),
    z.array(z.intersection(traceEventSchema, z.object({ seq: z.number() }))),
  ),
  'traces.rename': call(z.object({ id, title: z.string().trim().min(1).max(500) }), nothing),
  /** For good. The page deletes through `undo.delete`. */
  'traces.delete': call(z.object({ id }), nothing),
  /** Adds those of the shipped recordings that are missing, and returns them all. */
  'traces.addSamples': call(nothing, z.array(traceSummarySchema)),
  /** Adds the tour's recording if it is missing. `edits` is the fix that the tour offers. */
  'traces.addTour': call(nothing, z.object({ id, edits: editsSchema })),

  /** Resolves as soon as the trace exists. */
  'runs.start': call(
    z.object({
      agentPath: path,
      prompt,
      format: formatIdSchema.optional(),
      approve: approveModeSchema.default('safe'),
      rerunOf: id.optional(),
      /** Stops before the first model call. */
      paused: z.boolean().optional(),
    }),
    z.object({ id }),
  ),
  /** Sends another message in a finished trace that has an `agentPath`. */
  'runs.followUp': call(z.object({ id, prompt }), nothing),
  'runs.cancel': call(z.object({ id }), nothing),
  /** `step` is the approval step. */
  'runs.approve': call(z.object({ id, step: id, answer: approvalAnswerSchema }), nothing),
  /** The traces that this core is running. Another process's runs can only be watched. */
  'runs.active': call(nothing, z.array(id)),

  'agents.list': call(nothing, z.array(agentEntrySchema)),
  /** Without a path, makes a new file in the data folder. Comments in a file are kept. */
  'agents.save': call(z.object({ path: path.optional(), agent: agentSchema }), agentEntrySchema),
  /** Lists an existing agent file. Starts nothing. */
  'agents.add': call(z.object({ path }), agentEntrySchema),
  'agents.remove': call(z.object({ path }), nothing),
  /**
   * `tool` is the tool's `editKey`. A null edit restores the server's definition. `note` goes to
   * the version that results, in the tool's history.
   */
  'agents.editTool': call(
    z.object({
      path,
      tool: z.string(),
      edit: toolEditSchema.nullable(),
      note: z.string().max(MAX_NOTE_LENGTH).optional(),
    }),
    agentEntrySchema,
  ),

  /** Connects, lists the tools and disconnects. */
  'servers.check': call(
    z.object({ name: z.string(), server: serverSettingsSchema, agentPath: path.optional() }),
    z.object({
      tools: z.array(toolDefinitionSchema),
      protocolVersion: z.string().nullable(),
      notes: z.array(noteSchema),
    }),
  ),

  ...CATALOGUE_CALLS,
  ...COMPARE_CALLS,
  ...DEBUG_CALLS,
  ...EXPERIMENT_CALLS,
  ...KEY_CALLS,
  ...MODEL_CALLS,
  ...EXPORT_CALLS,
  ...PRICE_CALLS,
  ...PROXY_CALLS,
  ...REMARK_CALLS,
  ...SERVER_IMPORT_CALLS,
  ...SIGN_IN_CALLS,
  ...SERVER_CALLS,
  ...SUGGESTION_CALLS,
  ...SUITE_CALLS,
  ...TOOL_FILE_CALLS,
  ...UNDO_CALLS,
};

/** Pushed on `GET /api/events`, as server-sent events. */
export const pushSchema = z.discriminatedUnion('type', [
  /** First on each connection: anything may have changed. */
  z.object({ type: z.literal('ready') }),
  /** Says that the stream is alive, each `HEARTBEAT_MS`. */
  z.object({ type: z.literal('heartbeat') }),
  /** These traces were added, changed or deleted, by any process. */
  z.object({ type: z.literal('traces'), ids: z.array(id) }),
  /** Work that no call is waiting for has failed, such as recording on a full disk. */
  z.object({ type: z.literal('fault'), message: z.string() }),
]);

export type CallName = keyof typeof CALLS;
export type CallInput<Name extends CallName> = z.input<(typeof CALLS)[Name]['input']>;
export type CallArguments<Name extends CallName> = z.output<(typeof CALLS)[Name]['input']>;
export type CallOutput<Name extends CallName> = z.output<(typeof CALLS)[Name]['output']>;
export type FindingQuery = Pick<CallInput<'traces.list'>, 'finding' | 'severity'>;
export type TraceFilter = FindingQuery & Pick<CallInput<'traces.list'>, 'tag'>;
export type Push = z.infer<typeof pushSchema>;
export type AgentEntry = z.infer<typeof agentEntrySchema>;
