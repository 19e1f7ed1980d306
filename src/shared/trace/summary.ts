import { z } from 'zod';
import { formatIdSchema } from '../agent/agent.ts';
import { severitySchema } from './decision.ts';
import { remarksSchema } from './remarks.ts';
import { findingSchema } from './step.ts';

export const traceStatusSchema = z.enum([
  'ok',
  'error',
  'cancelled',
  'interrupted',
  'running',
  'paused',
]);

const findingCountSchema = z.object({
  code: z.string(),
  severity: severitySchema,
  count: z.number(),
});

/** The part of a summary that is folded from the events. */
export const traceTotalsSchema = z.object({
  /** `paused` means that it waits for the user: for approval, or at a breakpoint. */
  status: traceStatusSchema,
  /** Why the latest run could not go on. */
  problem: findingSchema.nullable(),
  agentName: z.string().nullable(),
  model: z.string().nullable(),
  format: formatIdSchema.nullable(),
  startedAt: z.number().nullable(),
  /** The time of the latest event of a run. */
  endedAt: z.number().nullable(),
  /** Time spent running, without the gaps between the user's messages. */
  durationMs: z.number(),
  lastSeq: z.number(),
  steps: z.number(),
  modelCalls: z.number(),
  toolCalls: z.number(),
  openApprovals: z.number(),
  /** Null until a reply reports its usage. */
  tokens: z.number().nullable(),
  tokensEstimated: z.boolean(),
  errors: z.number(),
  warnings: z.number(),
  findingCounts: z.array(findingCountSchema),
  /** The findings that belong to no step. */
  runFindings: z.array(findingSchema),
  /** How another program's run got here. */
  capture: z.object({ via: z.string(), origin: z.string() }).optional(),
  /** Rises when late spans made the events anew, so that readers start again. */
  revision: z.number().optional(),
  /** For a fork: the trace and step that it left. Events up to `lastSeq` came from there. */
  fork: z.object({ parent: z.string(), step: z.string(), lastSeq: z.number() }).optional(),
});

export const traceSummarySchema = traceTotalsSchema.extend({
  id: z.string(),
  title: z.string(),
  ...remarksSchema.shape,
  source: z.enum(['run', 'import', 'sample', 'proxy', 'otlp', 'tap']),
  /** The agent file that ran it here. Never set for an imported trace. */
  agentPath: z.string().nullable(),
  /** The trace that this one ran again, to compare with. */
  rerunOf: z.string().nullable(),
  /** When it entered this data folder. */
  addedAt: z.number(),
});

export const searchMatchSchema = z.object({
  step: z.string().nullable(),
  before: z.string(),
  match: z.string(),
  after: z.string(),
});

export const traceListingSchema = traceSummarySchema.extend({
  match: searchMatchSchema.nullable(),
});

export type TraceStatus = z.infer<typeof traceStatusSchema>;
export type FindingCount = z.infer<typeof findingCountSchema>;
export type TraceTotals = z.infer<typeof traceTotalsSchema>;
export type TraceSummary = z.infer<typeof traceSummarySchema>;
export type SearchMatch = z.infer<typeof searchMatchSchema>;
export type TraceListing = z.infer<typeof traceListingSchema>;

export function isLive({ status }: Pick<TraceTotals, 'status'>): boolean {
  return status === 'running' || status === 'paused';
}
