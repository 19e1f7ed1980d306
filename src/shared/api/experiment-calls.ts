import { z } from 'zod';
import { experimentKindSchema, frozenCallSchema, planSchema } from '../experiment/plan.ts';
import {
  experimentSchema,
  sampleReplySchema,
  sampleSchema,
  slotSchema,
} from '../experiment/record.ts';
import { call, id, nothing } from './call.ts';

export const EXPERIMENT_CALLS = {
  /** `step` is a model call. `toolsFrom` is an agent, for a trace that has no definitions. */
  'experiments.freeze': call(
    z.object({ traceId: id, step: id, toolsFrom: id.optional() }),
    frozenCallSchema,
  ),
  /** Resolves as soon as the experiment exists. */
  'experiments.start': call(planSchema, experimentSchema),
  /** Newest first. */
  'experiments.list': call(
    z.object({
      kind: experimentKindSchema,
      traceId: id.optional(),
      suitePath: id.optional(),
      limit: z.number().int().min(1).max(1000).default(200),
    }),
    z.array(experimentSchema),
  ),
  /** Null when there is no such experiment. */
  'experiments.plan': call(z.object({ id }), planSchema.nullable()),
  /** The samples in the order they came, without the first `after`. Poll it while it runs. */
  'experiments.progress': call(
    z.object({ id, after: z.number().int().nonnegative().default(0) }),
    z.object({
      experiment: experimentSchema,
      samples: z.array(sampleSchema),
      /** Set while the model's server has asked for a wait. */
      waitingUntil: z.number().nullable(),
      /** False when another process runs it. */
      canCancel: z.boolean(),
    }),
  ),
  /** The request's body is rebuilt from the plan. `reply` is null for a failed request. */
  'experiments.sample': call(
    slotSchema.extend({ id }),
    z.object({ requestBody: z.string(), reply: sampleReplySchema.nullable() }),
  ),
  /** Keeps the samples that came. */
  'experiments.cancel': call(z.object({ id }), nothing),
};
