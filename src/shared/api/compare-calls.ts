import { z } from 'zod';
import { traceDiffSchema } from '../compare/comparison.ts';
import { overrideSchema, traceCostSchema } from '../tokens/cost.ts';
import { tokenSplitSchema } from '../tokens/token-split.ts';
import { call, id, nothing, path } from './call.ts';

const sides = z.object({ before: id, after: id });
const text = z.string().nullable();

export const COMPARE_CALLS = {
  /** A long text is cut down to where it differs. */
  'traces.diff': call(sides, traceDiffSchema),
  /** The whole texts of one of that diff's `changes`, followed by its `setup`. */
  'traces.diffTexts': call(
    sides.extend({ index: z.number().int().nonnegative() }),
    z.object({ before: text, after: text }),
  ),
  /** An estimate of where each model call's input went. */
  'traces.tokens': call(z.object({ id }), tokenSplitSchema),
  /** Null when there is no such trace. */
  'traces.cost': call(z.object({ id }), traceCostSchema.nullable()),
};

export const PRICE_CALLS = {
  /** With a `problem`, the file could not be read, and saving is refused. */
  'prices.list': call(
    nothing,
    z.object({ path, overrides: z.array(overrideSchema), problem: text }),
  ),
  /** Replaces the user's prices. Comments in the file are kept. */
  'prices.save': call(z.object({ overrides: z.array(overrideSchema).max(10_000) }), nothing),
};
