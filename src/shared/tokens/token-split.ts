import { z } from 'zod';

export const PARTS = ['system', 'schemas', 'history', 'results'] as const;
export type TokenPart = (typeof PARTS)[number];

const toolTokensSchema = z.array(z.object({ name: z.string(), tokens: z.number() }));

const callSplitSchema = z.object({
  step: z.string(),
  /** Counted from 1. */
  number: z.number(),
  parts: z.record(z.enum(PARTS), z.number()),
  /** An index into `toolLists`. */
  toolList: z.number(),
  /** What each tool's results take up in this call's context. */
  results: toolTokensSchema,
  /** Providers count images in their own ways, so they are in no part. */
  images: z.number(),
});

export const tokenSplitSchema = z.object({
  /** The model calls whose context was recorded. */
  calls: z.array(callSplitSchema),
  /** What each offered tool's schema takes up. Most calls share one list. */
  toolLists: z.array(toolTokensSchema),
});

export type ToolTokens = z.infer<typeof toolTokensSchema>;
export type CallSplit = z.infer<typeof callSplitSchema>;
export type TokenSplit = z.infer<typeof tokenSplitSchema>;

export interface Tally {
  total: number;
  parts: Record<TokenPart, number>;
  tools: Map<string, { schemas: number; results: number }>;
}

export const totalOf = (parts: Record<TokenPart, number>) =>
  PARTS.reduce((sum, part) => sum + parts[part], 0);

/** A text counts once for each of these calls that sent it. */
export function tally(calls: readonly CallSplit[], toolLists: readonly ToolTokens[]): Tally {
  const parts = { system: 0, schemas: 0, history: 0, results: 0 };
  const tools: Tally['tools'] = new Map();
  function add(part: 'schemas' | 'results', list: ToolTokens, times: number): void {
    for (const { name, tokens } of list) {
      const tool = tools.get(name) ?? { schemas: 0, results: 0 };
      tool[part] += tokens * times;
      tools.set(name, tool);
    }
  }
  const timesSent = new Map<number, number>();
  for (const call of calls) {
    for (const part of PARTS) parts[part] += call.parts[part];
    add('results', call.results, 1);
    timesSent.set(call.toolList, (timesSent.get(call.toolList) ?? 0) + 1);
  }
  for (const [list, times] of timesSent) add('schemas', toolLists[list] ?? [], times);
  return { total: totalOf(parts), parts, tools };
}
