import { z } from 'zod';
import { jsonObjectSchema } from '../json.ts';

const textPartSchema = z.object({ type: z.literal('text'), text: z.string() });

const imagePartSchema = z.object({
  type: z.literal('image'),
  mimeType: z.string(),
  /** Base64. */
  data: z.string(),
});

export const contentPartSchema = z.discriminatedUnion('type', [textPartSchema, imagePartSchema]);

const partSchema = z.discriminatedUnion('type', [
  textPartSchema,
  imagePartSchema,
  z.object({ type: z.literal('reasoning'), text: z.string() }),
  z.object({
    type: z.literal('call'),
    /** The provider's id, which can be empty or repeated. */
    callId: z.string(),
    name: z.string(),
    /** As the model wrote it, valid JSON or not. */
    argumentsText: z.string(),
    providerFields: jsonObjectSchema.optional(),
  }),
  z.object({
    type: z.literal('result'),
    callId: z.string(),
    content: z.array(contentPartSchema),
    isError: z.boolean(),
  }),
]);

export const messageSchema = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  parts: z.array(partSchema),
  /** Fields that Loopscope does not interpret but a provider needs back unchanged. */
  providerFields: jsonObjectSchema.optional(),
});

export type ContentPart = z.infer<typeof contentPartSchema>;
export type ImagePart = z.infer<typeof imagePartSchema>;
export type Part = z.infer<typeof partSchema>;
export type CallPart = Extract<Part, { type: 'call' }>;
export type Message = z.infer<typeof messageSchema>;

export function textMessage(role: Message['role'], text: string): Message {
  return { role, parts: [{ type: 'text', text }] };
}

/** The visible text of some parts, looking inside results. Reasoning and calls are left out. */
export function textOf(parts: readonly Part[]): string {
  return parts
    .flatMap((part) => {
      if (part.type === 'text') return [part.text];
      return part.type === 'result' ? [textOf(part.content)] : [];
    })
    .join('\n');
}
