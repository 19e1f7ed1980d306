import { z } from 'zod';
import type { Edits } from '../agent/agent.ts';

export const MAX_UPSTREAMS = 100;
const MAX_EDITS = 1000;
const HOLDS_SECRET = /^[^/]*\/\/[^/?#]*@|[?&][^=&]*(?:key|token|secret|pass|auth|sig)[^=&]*=/i;

/** Why an address cannot be an upstream, or null. */
function addressProblem(text: string): string | null {
  if (!/^https?:\/\/[^/\\]/i.test(text) || !z.url().safeParse(text).success) {
    return 'give an http or https address, such as https://api.openai.com/v1';
  }
  return HOLDS_SECRET.test(text)
    ? 'leave keys and passwords out of the address: your agent sends its own'
    : null;
}

export const upstreamSchema = z.object({
  name: z
    .string()
    .trim()
    .regex(/^\w[\w.-]{0,63}$/, 'use up to 64 letters, digits, dots, dashes and underscores'),
  url: z
    .string()
    .trim()
    .max(2000)
    .superRefine((text, context) => {
      const message = addressProblem(text);
      if (message) context.addIssue({ code: 'custom', message });
    }),
});

/** Only descriptions: a new name would have to be taken back out of the reply. */
const flightEditSchema = z.object({
  tool: z.string().min(1),
  description: z.string().optional(),
  parameters: z.array(z.tuple([z.string(), z.string()])).default([]),
});

export const holdModeSchema = z.enum(['off', 'every', 'breakpoints']);

export const flightEditsSchema = z.array(flightEditSchema).max(MAX_EDITS);

export const proxySettingsSchema = z.object({
  upstreams: z.array(upstreamSchema).default([]),
  edits: flightEditsSchema.default([]),
  appliesEdits: z.boolean().default(false),
  hold: holdModeSchema.default('off'),
  /** `name` is the unguessable upstream name that answers from the trace. */
  replay: z.object({ traceId: z.string(), name: z.string() }).nullable().default(null),
});

export type Upstream = z.infer<typeof upstreamSchema>;
export type FlightEdit = z.infer<typeof flightEditSchema>;
export type HoldMode = z.infer<typeof holdModeSchema>;
export type ProxySettings = z.infer<typeof proxySettingsSchema>;

/** The part of some edits that the proxy can apply. */
export function flightEditsOf(edits: Edits): FlightEdit[] {
  return Object.entries(edits)
    .map(([tool, { description, parameters = {} }]) => ({
      tool,
      ...(description !== undefined && { description }),
      parameters: Object.entries(parameters),
    }))
    .filter(({ description, parameters }) => description !== undefined || parameters.length > 0);
}

/** The origin of a trace that `loopscope record` made. No upstream can have this name. */
export const RECORD_ORIGIN = 'loopscope record';

export const PROVIDERS = [
  { name: 'openai', variable: 'OPENAI_BASE_URL', url: 'https://api.openai.com/v1' },
  { name: 'anthropic', variable: 'ANTHROPIC_BASE_URL', url: 'https://api.anthropic.com' },
] as const;
