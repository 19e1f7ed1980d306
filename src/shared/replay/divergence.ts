import { z } from 'zod';

const divergenceSchema = z.object({
  /** Counts the model calls from 1. */
  call: z.number(),
  step: z.string().nullable(),
  /** Such as "call 1: the description of get_weather changed". */
  message: z.string(),
  /** The part that differs, as it was recorded and as it is now. */
  before: z.string(),
  after: z.string(),
  /** The same, as a unified diff. */
  diff: z.string(),
});

export const replayResultSchema = z.object({
  recordedCalls: z.number(),
  /** The model calls whose requests were the recorded ones. */
  matchedCalls: z.number(),
  divergence: divergenceSchema.nullable(),
});

export type Divergence = z.infer<typeof divergenceSchema>;
export type ReplayResult = z.infer<typeof replayResultSchema>;
