import { z } from 'zod';
import { editsSchema, formatIdSchema, modelSettingsSchema } from '../agent/agent.ts';
import { capturedRequestSchema } from '../capture/as-captured.ts';
import { jsonObjectSchema } from '../json.ts';
import { decisionSchema } from '../trace/decision.ts';
import { messageSchema } from '../trace/message.ts';
import { serverToolSchema, toolResultSchema } from '../trace/tool.ts';

export const MAX_ARMS = 6;
export const MAX_SAMPLES = 1000;
export const MAX_REQUESTS = 20_000;
export const MAX_CONCURRENCY = 32;
export const DEFAULT_CONCURRENCY = 4;
export const DEFAULT_TRIAL_SAMPLES = 20;

const historyEntrySchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('user'), message: messageSchema }),
  z.object({
    kind: z.literal('reply'),
    message: messageSchema,
    decision: decisionSchema,
    results: z.array(toolResultSchema),
  }),
]);

/** A context that ends where the model has to decide. */
const contextSchema = z.object({
  history: z.array(historyEntrySchema),
  /** Who wrote the replies in `history`. They are reworded for an arm that differs. */
  writtenBy: z.object({ format: formatIdSchema, model: z.string().nullable() }),
  /** The names that those replies call tools by, each with the tool's key. */
  calledAs: z.array(z.tuple([z.string(), z.string()])).default([]),
  /** Another program's request. An arm that changes only the tools sends that, not `history`. */
  captured: capturedRequestSchema.optional(),
});

const caseSchema = contextSchema.extend({
  label: z.string(),
  /** Replaces the arm's system prompt. */
  system: z.string().optional(),
  /** Replaces the plan's tools. */
  tools: z.array(serverToolSchema).optional(),
  /** The key of the right tool, or null when the right decision is to call none. */
  expect: z.string().nullable(),
  /** Must be a subset of the arguments sent. */
  arguments: jsonObjectSchema.optional(),
});

/** One way to ask. The first arm is the baseline that the others are compared with. */
const armSchema = z.object({
  label: z.string(),
  /** As written: variables are filled in only to send. */
  model: modelSettingsSchema,
  format: formatIdSchema,
  system: z.string().optional(),
  template: z.string().optional(),
  edits: editsSchema.default({}),
  timeoutSeconds: z.number().positive().max(86_400).optional(),
});

export const experimentKindSchema = z.enum(['trial', 'suite', 'suggestion']);

/** Where the cases came from. */
export const subjectSchema = z.object({
  traceId: z.string().optional(),
  step: z.string().optional(),
  suitePath: z.string().optional(),
  agentPath: z.string().optional(),
});

export function requestCount(plan: { cases: unknown[]; arms: unknown[]; samples: number }): number {
  return plan.cases.length * plan.arms.length * plan.samples;
}

/** Every case is put to every arm `samples` times. No tool runs. */
export const planSchema = z
  .object({
    kind: experimentKindSchema,
    title: z.string(),
    subject: subjectSchema,
    tools: z.array(serverToolSchema),
    cases: z.array(caseSchema).min(1),
    arms: z.array(armSchema).min(1).max(MAX_ARMS),
    samples: z.number().int().min(1).max(MAX_SAMPLES),
    concurrency: z.number().int().min(1).max(MAX_CONCURRENCY).default(DEFAULT_CONCURRENCY),
    /** Offers the tools in another order in each round, the same for every arm. */
    shuffle: z.boolean().default(false),
    /** Fixes the shuffled orders. */
    seed: z.number().int().default(1),
  })
  .refine((plan) => requestCount(plan) <= MAX_REQUESTS, {
    error: `this would send more than the limit of ${MAX_REQUESTS.toLocaleString('en-US')} requests; use fewer samples or cases`,
  });

/** A model call of a trace, as the baseline of a trial. */
export const frozenCallSchema = z.object({
  traceId: z.string(),
  step: z.string(),
  /** Counts the trace's model calls from 1. */
  call: z.number(),
  title: z.string(),
  context: contextSchema,
  tools: z.array(serverToolSchema),
  arm: armSchema,
  /** What the model chose then, or null when it gave no reply. */
  recordedChoice: z.string().nullable(),
  agentPath: z.string().nullable(),
  /** The model's address came in an imported file, so the user has not chosen it yet. */
  needsConsent: z.boolean(),
  /** The source recorded no address, so the arm's model is only a stand-in. */
  needsModel: z.boolean().optional(),
  /** False when the baseline's request would differ from the recorded one. */
  isExact: z.boolean(),
});

export type Context = z.infer<typeof contextSchema>;
export type Case = z.infer<typeof caseSchema>;
export type Arm = z.infer<typeof armSchema>;
export type Plan = z.infer<typeof planSchema>;
export type PlanInput = z.input<typeof planSchema>;
export type FrozenCall = z.infer<typeof frozenCallSchema>;
