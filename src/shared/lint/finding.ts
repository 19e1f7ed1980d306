import { z } from 'zod';
import { noteSchema } from '../trace/decision.ts';

export const lintFindingSchema = noteSchema.extend({
  tool: z.string(),
  fix: z.string(),
  /** Where in the definition, such as `["inputSchema", "properties", "city"]`. */
  path: z.array(z.union([z.string(), z.number()])),
  /** The characters meant, when the path leads to a text. UTF-16 offsets. */
  range: z.object({ start: z.number(), end: z.number() }).optional(),
});

export type LintFinding = z.infer<typeof lintFindingSchema>;
