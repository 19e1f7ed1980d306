import { z } from 'zod';
import { jsonObjectSchema } from '../json.ts';

export const severitySchema = z.enum(['error', 'warning', 'info']);

/** Something that was repaired, ignored or wrong in a reply. Each becomes a finding. */
export const noteSchema = z.object({
  code: z.string(),
  severity: severitySchema,
  message: z.string(),
});

/** A stretch of the reply's text, in UTF-16 offsets, and what the parser made of it. */
const spanSchema = z.object({
  role: z.enum(['reasoning', 'thought', 'action', 'input', 'answer', 'dropped', 'broken']),
  start: z.number().int().nonnegative(),
  end: z.number().int().nonnegative(),
});

const toolCallSchema = z.object({
  /** Never empty, and unique within its reply. */
  callId: z.string(),
  name: z.string(),
  argumentsText: z.string(),
  /** Null when the text could not be read as an object; `problem` then says why. */
  arguments: jsonObjectSchema.nullable(),
  problem: z.string().optional(),
});

const decisionBase = {
  notes: z.array(noteSchema),
  /** In order and not overlapping. Empty for native tool calling. */
  spans: z.array(spanSchema),
  /** The reply's text as later calls will see it, without what was dropped. */
  keptText: z.string(),
};

/** What a format read from a reply. `text` is always the part that is meant for people. */
export const decisionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('final'), text: z.string(), ...decisionBase }),
  z.object({
    kind: z.literal('calls'),
    text: z.string(),
    calls: z.array(toolCallSchema),
    ...decisionBase,
  }),
  z.object({
    kind: z.literal('error'),
    /** What the model is told, so that it can try again. `notes` has the error for the user. */
    feedback: z.string(),
    ...decisionBase,
  }),
]);

export type Severity = z.infer<typeof severitySchema>;
export type Note = z.infer<typeof noteSchema>;
export type Span = z.infer<typeof spanSchema>;
export type ToolCall = z.infer<typeof toolCallSchema>;
export type Decision = z.infer<typeof decisionSchema>;

/** The gravest first. */
export function bySeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return severitySchema.options.indexOf(a.severity) - severitySchema.options.indexOf(b.severity);
}
