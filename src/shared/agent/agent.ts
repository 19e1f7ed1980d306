import { z } from 'zod';
import { FORMAT_IDS } from '../formats/registry.ts';
import { oauthSettingsSchema } from './oauth-settings.ts';
import { fixedToolsSchema, toolFileSchema } from '../tool-files/settings.ts';

export const formatIdSchema = z.enum(FORMAT_IDS);
export const approveModeSchema = z.enum(['safe', 'all', 'none']);

export const AGENT_DEFAULTS = {
  format: 'tools',
  maxSteps: 20,
  stream: true,
  maxRetries: 2,
  modelTimeoutSeconds: 300,
  toolTimeoutSeconds: 60,
} as const;

const DAY_IN_SECONDS = 86_400;
const secondsSchema = z.number().positive().max(DAY_IN_SECONDS);
const textMapSchema = z.record(z.string(), z.string());

export const modelSettingsSchema = z
  .strictObject({
    api: z
      .enum(['chat', 'responses', 'anthropic', 'builtin'])
      .default('chat')
      .describe('The API that the model speaks.'),
    baseUrl: z
      .string()
      .optional()
      .describe('The address before /chat/completions, /responses or /v1/messages.'),
    name: z.string().optional().describe('The name that the server knows the model by.'),
    apiKeyEnv: z.string().optional().describe('The environment variable that holds the key.'),
    apiKeyHeader: z
      .string()
      .regex(/^[A-Za-z][\w-]*$/, 'give the name of a header')
      .optional()
      .describe('The header for the key, such as api-key, if it is not sent as a bearer token.'),
    stream: z.boolean().optional(),
    params: z
      .record(z.string(), z.unknown())
      .optional()
      .describe('Sent with every request, such as temperature or seed.'),
    maxRetries: z.number().int().min(0).max(10).optional(),
  })
  .superRefine((model, context) => {
    if (model.api === 'builtin') return;
    const refuse = (field: string, message: string) =>
      context.addIssue({ code: 'custom', path: [field], message });
    if (!model.name) refuse('name', 'name the model');
    if (!/^(https?:\/\/\S|\$\{)/i.test(model.baseUrl ?? '')) {
      refuse('baseUrl', 'give an http or https address, such as http://127.0.0.1:8080/v1');
    }
  });

export const serverSettingsSchema = z
  .strictObject({
    type: z.enum(['stdio', 'http', 'streamable-http', 'sse']).optional(),
    command: z.string().min(1).optional().describe('Starts a stdio server. No shell is used.'),
    args: z.array(z.string()).optional(),
    env: textMapSchema.optional(),
    cwd: z.string().optional(),
    url: z.string().min(1).optional().describe('The address of a Streamable HTTP or SSE server.'),
    headers: textMapSchema.optional(),
    oauth: oauthSettingsSchema.optional().describe('Most servers that use OAuth need none of it.'),
    roots: z
      .array(z.string().min(1))
      .optional()
      .describe('Folders that the server is told to work in.'),
    preferLegacy: z
      .boolean()
      .optional()
      .describe('Connect in the legacy era if the server speaks both.'),
    alwaysAsk: z.boolean().optional().describe('Ask before every call, whatever the annotations.'),
  })
  .refine(
    (server) => (server.command === undefined) !== (server.url === undefined),
    'give either a command or a url',
  );

export const toolEditSchema = z.strictObject({
  description: z.string().optional(),
  name: z.string().min(1).optional(),
  parameters: textMapSchema.optional().describe("From a parameter's name to its description."),
  hidden: z.boolean().optional(),
});

export const editsSchema = z.record(z.string(), toolEditSchema);

export const agentSchema = z.strictObject({
  $schema: z.string().optional(),
  name: z.string().optional(),
  model: modelSettingsSchema,
  format: formatIdSchema.optional(),
  system: z.string().optional(),
  template: z.string().optional().describe('Replaces the prompt of the two text formats.'),
  mcpServers: z.record(z.string().min(1), serverSettingsSchema).optional(),
  toolFiles: z
    .array(toolFileSchema)
    .optional()
    .describe('Python files of LangChain tools, and TypeScript or JavaScript files of tools.'),
  fixedTools: fixedToolsSchema.optional().describe('Tools that have only a schema and a result.'),
  edits: editsSchema.optional().describe("From a tool's name to what the model sees instead."),
  maxSteps: z.number().int().min(1).max(10_000).optional().describe('Model calls for one message.'),
  timeouts: z
    .strictObject({
      modelSeconds: secondsSchema.optional().describe('For one attempt at a model call.'),
      toolSeconds: secondsSchema.optional().describe('For a tool call that reports no progress.'),
    })
    .optional(),
});

export type FormatId = z.infer<typeof formatIdSchema>;
export type ApproveMode = z.infer<typeof approveModeSchema>;
export type ModelSettings = z.infer<typeof modelSettingsSchema>;
export type ServerSettings = z.infer<typeof serverSettingsSchema>;
export type ToolEdit = z.infer<typeof toolEditSchema>;
export type Edits = z.infer<typeof editsSchema>;
export type Agent = z.infer<typeof agentSchema>;

export const BUILTIN_MODEL_LABEL = 'builtin (not a language model)';

/** The one way to name a model on screen, so that the stand-in is always labelled. */
export function modelLabel(model: Pick<ModelSettings, 'api' | 'name'>): string {
  return model.api === 'builtin' ? BUILTIN_MODEL_LABEL : (model.name ?? 'unknown model');
}

export const formatOf = (agent: Pick<Agent, 'format'>): FormatId =>
  agent.format ?? AGENT_DEFAULTS.format;
