import { z } from 'zod';
import { editsSchema } from '../agent/agent.ts';
import { costSchema } from '../tokens/cost.ts';
import { traceStatusSchema } from '../trace/summary.ts';

export const SIDES = ['before', 'after'] as const;
export type Side = (typeof SIDES)[number];
export type Both<Value> = Record<Side, Value>;

export function both<Value>(read: (side: Side) => Value): Both<Value> {
  return { before: read('before'), after: read('after') };
}

const sided = <Schema extends z.ZodType>(schema: Schema) => ({ before: schema, after: schema });

/** What can differ in one row, the gravest first. */
export const ROW_KINDS = [
  'steps',
  'message',
  'reply',
  'tools',
  'arguments',
  'result',
  'answer',
  'wording',
] as const;
const INPUT_KINDS = [
  'model',
  'parameters',
  'format',
  'system',
  'template',
  'tool-list',
  'tool-name',
  'description',
  'schema',
] as const;

const placeSchema = z.object({
  step: z.string(),
  /** The model call that it is or belongs to, counted from 1. */
  call: z.number().nullable(),
});

const changeSchema = z.object({
  direction: z.enum(['in', 'out']),
  /** `setup` is how the model and the tools were reached, which neither of them sees. */
  kind: z.enum([...INPUT_KINDS, ...ROW_KINDS, 'status', 'setup']),
  label: z.string(),
  tool: z.string().nullable(),
  /** Null on the side that has no such thing. */
  ...sided(z.string().nullable()),
  /** Set when the two texts are only the stretch where they begin to differ. */
  isCut: z.literal(true).optional(),
  /** Where it first shows. */
  at: z.object(sided(placeSchema.nullable())),
  row: z.number().nullable(),
  /** The sides on which the user put this value in, at a pause or a fork. */
  byUser: z.array(z.enum(SIDES)),
});

const cellSchema = placeSchema.extend({
  /** `tool` is a tool call that no model asked for. */
  kind: z.enum(['message', 'calls', 'answer', 'unusable', 'failed', 'stopped', 'pending', 'tool']),
  text: z.string(),
  byUser: z.boolean(),
  calls: z.array(
    z.object({
      /** Null for a call that the loop never took up. */
      step: z.string().nullable(),
      name: z.string(),
      label: z.string(),
      status: z.enum(['ok', 'error', 'denied', 'unanswered', 'pending']),
      outcome: z.string().nullable(),
      byUser: z.boolean(),
    }),
  ),
});

const rowSchema = z.object({
  ...sided(cellSchema.nullable()),
  /** `pending` waits for a run that has not got this far. */
  difference: z.enum([...ROW_KINDS, 'none', 'pending']),
});

const comparisonSchema = z.object({
  same: z.boolean(),
  changes: z.array(changeSchema),
  /** Differences that do not count against `same`. */
  setup: z.array(changeSchema),
  /** The two runs' messages and model calls, lined up. */
  rows: z.array(rowSchema),
  /** The first row that came out differently. */
  divergence: z.number().nullable(),
  /** The edits that turn the first run's tools into the second's, and the step to try them at. */
  edited: z.object({ step: z.string(), edits: editsSchema }).nullable(),
});

const figuresSchema = z.object({
  id: z.string(),
  title: z.string(),
  status: traceStatusSchema,
  modelCalls: z.number(),
  toolCalls: z.number(),
  inputTokens: z.number().nullable(),
  outputTokens: z.number().nullable(),
  tokensEstimated: z.boolean(),
  durationMs: z.number().nullable(),
  cost: costSchema.nullable(),
});

export const traceDiffSchema = comparisonSchema.extend(sided(figuresSchema));

export type Place = z.infer<typeof placeSchema>;
export type Difference = z.infer<typeof changeSchema>;
export type Cell = z.infer<typeof cellSchema>;
export type Row = z.infer<typeof rowSchema>;
export type Comparison = z.infer<typeof comparisonSchema>;
export type Figures = z.infer<typeof figuresSchema>;
export type TraceDiff = z.infer<typeof traceDiffSchema>;

/** A difference, before it is known which row it is in. */
export type Found = Omit<Difference, 'row'>;
