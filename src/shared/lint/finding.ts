import { z } from 'zod';
import { noteSchema } from '../trace/decision.ts';

/** Stands for the tool in a finding that is about the list. */
export const WHOLE_LIST = '(all tools)';

export const lintFindingSchema = noteSchema.extend({
  tool: z.string(),
  fix: z.string(),
  /** Where in the definition, such as `["inputSchema", "properties", "city"]`. */
  path: z.array(z.union([z.string(), z.number()])),
  /** The characters meant, when the path leads to a text. UTF-16 offsets. */
  range: z.object({ start: z.number(), end: z.number() }).optional(),
  /** The second tool, in a finding about a pair. */
  other: z.string().optional(),
});

export type LintFinding = z.infer<typeof lintFindingSchema>;
export type Path = LintFinding['path'];
/** What a rule says of the tool that it was given. */
export type Problem = Omit<LintFinding, 'tool'>;
