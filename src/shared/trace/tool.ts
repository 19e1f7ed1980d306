import { z } from 'zod';
import { jsonObjectSchema } from '../json.ts';
import { contentPartSchema } from './message.ts';

/** A tool as its MCP server lists it. Fields that are not named here are kept. */
export const toolDefinitionSchema = z.looseObject({
  name: z.string().min(1),
  title: z.string().optional(),
  description: z.string().optional(),
  inputSchema: jsonObjectSchema,
  outputSchema: jsonObjectSchema.optional(),
  annotations: z
    .looseObject({
      title: z.string().optional(),
      readOnlyHint: z.boolean().optional(),
      destructiveHint: z.boolean().optional(),
      idempotentHint: z.boolean().optional(),
      openWorldHint: z.boolean().optional(),
    })
    .optional(),
});

export const serverToolSchema = z.object({ server: z.string(), definition: toolDefinitionSchema });

/** A tool as the model saw it: after edits and renaming. */
export const offeredToolSchema = z.object({
  name: z.string(),
  description: z.string(),
  parameters: jsonObjectSchema,
  /** The characters that stood for this tool in the request. */
  sentAs: z.string(),
  /** Null when the source of the trace did not record it. */
  origin: serverToolSchema.extend({ editKey: z.string() }).nullable(),
  /** What another program sent for it, where the proxy then changed that. */
  beforeProxy: z.object({ description: z.string(), parameters: jsonObjectSchema }).optional(),
});

/** Audio or a binary resource. The model is only told of it. */
export const attachmentSchema = z.object({
  /** Null for audio, which has no address. */
  uri: z.string().nullable(),
  mimeType: z.string().nullable(),
  /** Base64. */
  data: z.string(),
});

export const toolResultSchema = z.object({
  /** What the model is given. A result that is only structured has its JSON here as text. */
  content: z.array(contentPartSchema),
  attachments: z.array(attachmentSchema).optional(),
  structured: z.unknown().optional(),
  isError: z.boolean(),
  /** Of an exception in a tool file. No model is sent it. */
  traceback: z.string().optional(),
});

export const violationSchema = z.object({
  /** Where in the arguments. For a missing property, where it should have been. */
  path: z.array(z.union([z.string(), z.number()])),
  /** The JSON Schema keyword that failed. */
  keyword: z.string(),
  message: z.string(),
});

export type ToolDefinition = z.infer<typeof toolDefinitionSchema>;
export type ServerTool = z.infer<typeof serverToolSchema>;
export type OfferedTool = z.infer<typeof offeredToolSchema>;
export type ToolSignature = Pick<OfferedTool, 'name' | 'description' | 'parameters'>;
export type ToolResult = z.infer<typeof toolResultSchema>;
export type Attachment = z.infer<typeof attachmentSchema>;
export type Violation = z.infer<typeof violationSchema>;

export interface ToolHints {
  readOnly: boolean;
  destructive: boolean;
  idempotent: boolean;
  openWorld: boolean;
}

/** Applies MCP's defaults: a tool that says nothing is destructive and not idempotent. */
export function hintsOf({ annotations = {} }: ToolDefinition): ToolHints {
  const readOnly = annotations.readOnlyHint ?? false;
  return {
    readOnly,
    destructive: !readOnly && (annotations.destructiveHint ?? true),
    idempotent: readOnly || (annotations.idempotentHint ?? false),
    openWorld: annotations.openWorldHint ?? true,
  };
}
