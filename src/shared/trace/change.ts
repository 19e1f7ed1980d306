import { z } from 'zod';
import { jsonObjectSchema } from '../json.ts';
import { decisionSchema } from './decision.ts';
import { messageSchema } from './message.ts';
import { toolResultSchema } from './tool.ts';

export const pausePointSchema = z.enum([
  'before-model',
  'after-model',
  'before-tool',
  'after-tool',
]);

export const changeKindSchema = z.enum(['message', 'reply', 'arguments', 'result', 'settings']);

/** What the user put in place of a step's own. The step's earlier events keep what it was. */
export const changeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('message'), message: messageSchema }),
  z.object({ kind: z.literal('reply'), message: messageSchema, decision: decisionSchema }),
  // With `callId` it is on the model call, since a fork has no step yet for the call it runs again.
  z.object({
    kind: z.literal('arguments'),
    arguments: jsonObjectSchema,
    callId: z.string().optional(),
  }),
  // Before the call has ended, this takes its place and the tool does not run.
  z.object({
    kind: z.literal('result'),
    result: toolResultSchema,
    failure: z.enum(['tool-error', 'timeout']).nullable(),
  }),
  // On a pause. The `run.started` before it has the new values.
  z.object({ kind: z.literal('settings'), fields: z.array(z.string()) }),
]);

export type PausePoint = z.infer<typeof pausePointSchema>;
export type Change = z.infer<typeof changeSchema>;
export type ChangeKind = z.infer<typeof changeKindSchema>;
