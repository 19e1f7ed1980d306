import { z } from 'zod';
import { jsonObjectSchema } from '../json.ts';
import { noteSchema } from '../trace/decision.ts';
import { contentPartSchema } from '../trace/message.ts';
import { attachmentSchema } from '../trace/tool.ts';

const optionalText = z.string().nullish();
const named = { name: z.string(), title: optionalText, description: optionalText };

/** What a server said of itself as it connected. */
const serverDescriptionSchema = z.object({
  name: z.string(),
  version: z.string(),
  protocolVersion: z.string(),
  isLegacy: z.boolean(),
  transport: z.enum(['stdio', 'http', 'sse']),
  capabilities: jsonObjectSchema,
  instructions: z.string().nullable(),
});

export const serverStatusSchema = z.object({
  agentPath: z.string(),
  server: z.string(),
  /** `failed` never connected. `lost` did, and connects again when it is next used. */
  state: z.enum(['connecting', 'connected', 'failed', 'lost']),
  problem: z.string().nullable(),
  description: serverDescriptionSchema.nullable(),
  tools: z.array(z.string()),
  /** From its latest listing. */
  notes: z.array(noteSchema),
  /** The call by hand that it is running. */
  call: z.object({ trace: z.string(), tool: z.string() }).optional(),
  /** Tells one start of the server from the next. */
  startedAt: z.number(),
});

/** A frame as it was sent or received, or a piece of what the server printed. */
export const logEntrySchema = z.object({
  seq: z.number(),
  at: z.number().nullable(),
  channel: z.enum(['sent', 'received', 'stdout', 'stderr']),
  text: z.string(),
  /** The step that it belongs to, if a trace has that. */
  place: z.object({ trace: z.string(), step: z.string() }).nullable(),
});

export const resourceSchema = z.object({ ...named, uri: z.string(), mimeType: optionalText });
export const templateSchema = z.object({
  ...named,
  uriTemplate: z.string(),
  mimeType: optionalText,
});
export const promptSchema = z.object({
  ...named,
  arguments: z.array(z.object({ ...named, required: z.boolean().nullish() })).nullish(),
});

export const resourceListSchema = z.object({
  resources: z.array(resourceSchema),
  templates: z.array(templateSchema.extend({ variables: z.array(z.string()) })),
  warnings: z.array(z.string()),
});
export const promptListSchema = z.object({
  prompts: z.array(promptSchema),
  warnings: z.array(z.string()),
});

/** One of a resource's contents under its address, or one of a prompt's messages under its role. */
export const passageSchema = z.object({
  heading: z.string(),
  content: z.array(contentPartSchema),
  attachments: z.array(attachmentSchema),
});

export type ServerDescription = z.infer<typeof serverDescriptionSchema>;
export type ServerStatus = z.infer<typeof serverStatusSchema>;
export type LogEntry = z.infer<typeof logEntrySchema>;
export type ResourceList = z.infer<typeof resourceListSchema>;
export type PromptList = z.infer<typeof promptListSchema>;
export type Passage = z.infer<typeof passageSchema>;
