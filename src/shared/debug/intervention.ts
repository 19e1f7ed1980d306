import { z } from 'zod';
import { agentSchema, editsSchema } from '../agent/agent.ts';
import { jsonObjectSchema } from '../json.ts';
import { serverToolSchema } from '../trace/tool.ts';

const step = z.string().min(1);
const writtenCallSchema = z.object({ name: z.string(), argumentsText: z.string() });

/** Something that the user changes at a pause or a fork, as they typed it. */
export const interventionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('message'), step, text: z.string() }),
  // Only just before a model call.
  z.object({ kind: z.literal('add-message'), text: z.string() }),
  // The text is parsed as the model's would be. `calls` is for native tool calling.
  z.object({
    kind: z.literal('reply'),
    step,
    text: z.string(),
    calls: z.array(writtenCallSchema).default([]),
  }),
  // Only for a call that has not run.
  z.object({ kind: z.literal('arguments'), step, arguments: jsonObjectSchema }),
  // For a call that has not run, the tool then never does.
  z.object({ kind: z.literal('result'), step, text: z.string(), isError: z.boolean() }),
  z.object({ kind: z.literal('timeout'), step }),
  z.object({ kind: z.literal('system'), text: z.string() }),
  // All the edits from here on, not only the new ones.
  z.object({ kind: z.literal('edits'), edits: editsSchema }),
]);

export const continueActionSchema = z.enum(['continue', 'step', 'next-model']);

const editableCallSchema = writtenCallSchema.extend({
  /** Null until the loop has taken the call up. */
  step: z.string().nullable(),
  /** Those that it ran or will run with. */
  arguments: jsonObjectSchema.nullable(),
  /** Null until it has one. Images are not in the text, and a change keeps none. */
  result: z.object({ text: z.string(), isError: z.boolean(), images: z.number() }).nullable(),
});

/** What the next model call will be made from, with every change so far. */
export const editableStateSchema = z.object({
  agent: agentSchema,
  /** As their servers define them. */
  tools: z.array(serverToolSchema),
  turns: z.array(
    z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('user'), step, text: z.string() }),
      z.object({
        kind: z.literal('reply'),
        step,
        text: z.string(),
        /** False for the text formats, whose calls are part of `text`. */
        hasNativeCalls: z.boolean(),
        calls: z.array(editableCallSchema),
      }),
    ]),
  ),
});

export type Intervention = z.infer<typeof interventionSchema>;
export type ContinueAction = z.infer<typeof continueActionSchema>;
export type EditableState = z.infer<typeof editableStateSchema>;
