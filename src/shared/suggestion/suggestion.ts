import { z } from 'zod';
import { verdictSchema } from '../experiment/record.ts';
import { noteSchema } from '../trace/decision.ts';

export const DEFAULT_ROUNDS = 4;
export const MAX_ROUNDS = 10;
export const DEFAULT_SPLIT_SEED = 1;
export const MAX_SPLIT_SEED = 2 ** 31 - 1;

export const searchSettingsSchema = z.object({
  tool: z.string().min(1),
  /** The writer proposes one rewrite in each. */
  rounds: z.number().int().min(1).max(MAX_ROUNDS).default(DEFAULT_ROUNDS),
  /** Fixes which cases are held out. */
  seed: z.number().int().min(0).max(MAX_SPLIT_SEED).default(DEFAULT_SPLIT_SEED),
});

const intervalSchema = z.object({ value: z.number(), low: z.number(), high: z.number() });
const countSchema = z.object({ passed: z.number(), answered: z.number() });

/** On the search cases, so it flatters the winner and is never the gain. */
const scoreSchema = countSchema.extend({
  /** In pass rate, against the present text. */
  change: z.number(),
  /** The labels of cases. */
  fixed: z.array(z.string()),
  broken: z.array(z.string()),
});

const candidateSchema = z.object({
  round: z.number(),
  text: z.string(),
  /** Why it got no score. Both are null while it is being scored. */
  rejection: z.string().nullable(),
  score: scoreSchema.nullable(),
});

const heldOutArmSchema = countSchema.extend({
  rate: intervalSchema,
  /** Of the cases that expect the tool. */
  own: countSchema,
});

const gainSchema = z.object({
  before: heldOutArmSchema,
  after: heldOutArmSchema,
  difference: intervalSchema,
  verdict: verdictSchema,
  fixed: z.array(z.string()),
  broken: z.array(z.string()),
});

const spendSchema = z.object({
  requests: z.number(),
  failed: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  /** Replies whose server gave no token counts, which the totals therefore lack. */
  uncounted: z.number(),
});

/** A search for a better description, under way or ended. */
export const suggestionSchema = z.object({
  tool: z.string(),
  /** What an agent's `edits` call the tool. */
  editKey: z.string(),
  agentPath: z.string().nullable(),
  present: z.string(),
  writer: z.string(),
  rounds: z.number(),
  seed: z.number(),
  status: z.enum(['running', 'done', 'cancelled', 'stopped']),
  /** Why it stopped. */
  problem: z.string().nullable(),
  stage: z.enum(['baseline', 'writing', 'scoring', 'held-out']),
  searchCases: z.number(),
  heldOutCases: z.number(),
  /** Why no case is held out. */
  tooFew: z.string().nullable(),
  /** The present text on the search cases. `failures` counts those that involve the tool. */
  baseline: countSchema.extend({ failures: z.number() }).nullable(),
  candidates: z.array(candidateSchema),
  /** The candidate that did best on the search cases, if any beat the present text. */
  best: z
    .object({
      round: z.number(),
      description: z.string(),
      tokens: z.object({ before: z.number(), after: z.number() }),
    })
    .nullable(),
  /** The best candidate against the present text, on the held-out cases. */
  gain: gainSchema.nullable(),
  caveats: z.array(noteSchema),
  mostRequests: z.number(),
  spent: z.object({ writer: spendSchema, model: spendSchema }),
});

export type SearchSettings = z.infer<typeof searchSettingsSchema>;
export type Score = z.infer<typeof scoreSchema>;
export type Candidate = z.infer<typeof candidateSchema>;
export type Gain = z.infer<typeof gainSchema>;
export type Spend = z.infer<typeof spendSchema>;
export type Suggestion = z.infer<typeof suggestionSchema>;
