import { z } from 'zod';
import { decisionSchema } from '../trace/decision.ts';
import { usageSchema } from '../trace/event.ts';
import { messageSchema } from '../trace/message.ts';
import { violationSchema } from '../trace/tool.ts';
import { experimentKindSchema, subjectSchema } from './plan.ts';

/** Which request of a plan this is. Each counts from 0. */
export const slotSchema = z.object({ case: z.number(), arm: z.number(), repeat: z.number() });

export const sampleSchema = slotSchema.extend({
  /** A tool's key, `(none)` or `(unparsed)`. Null when the request failed. */
  choice: z.string().nullable(),
  /** The expected choice, with the expected arguments if the case has any. */
  passed: z.boolean(),
  /** Against the chosen tool's schema. Null when no offered tool was called. */
  argumentsValid: z.boolean().nullable(),
  /** The reply was read only after a repair. */
  repaired: z.boolean(),
  /** The calls or the answer in one line, or why the request failed. */
  label: z.string(),
  usage: usageSchema.nullable(),
  durationMs: z.number(),
  retries: z.number(),
});

export const sampleReplySchema = z.object({
  message: messageSchema,
  decision: decisionSchema,
  finishReason: z.string().nullable(),
  /** For each of the decision's calls. */
  violations: z.array(z.array(violationSchema)),
});

export const verdictSchema = z.enum(['better', 'worse', 'unclear']);

/** What a list shows of a finished experiment. */
export const outcomeSchema = z.object({
  arms: z.array(z.object({ label: z.string(), passed: z.number(), answered: z.number() })),
  /** For each arm after the first. */
  verdicts: z.array(verdictSchema),
  /** For each verdict, why it means nothing, or null when it holds. */
  voidedBy: z.array(z.string().nullable()),
});

export const experimentSchema = z.object({
  id: z.string(),
  kind: experimentKindSchema,
  title: z.string(),
  subject: subjectSchema,
  /** `stopped` means that it gave up; `problem` says why. */
  status: z.enum(['running', 'done', 'cancelled', 'stopped', 'interrupted']),
  problem: z.string().nullable(),
  startedAt: z.number(),
  planned: z.number(),
  /** Answered or failed. */
  received: z.number(),
  /** Null while it runs. */
  outcome: outcomeSchema.nullable(),
});

export type Slot = z.infer<typeof slotSchema>;
export type Sample = z.infer<typeof sampleSchema>;
export type SampleReply = z.infer<typeof sampleReplySchema>;
export type Verdict = z.infer<typeof verdictSchema>;
export type Outcome = z.infer<typeof outcomeSchema>;
export type Experiment = z.infer<typeof experimentSchema>;
export type Ending = Pick<Experiment, 'status' | 'problem'>;
