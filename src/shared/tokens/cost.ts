import { z } from 'zod';

export const costSchema = z.object({
  usd: z.number(),
  /** False when some replies have no price or no usage, so that the true cost is higher. */
  complete: z.boolean(),
  /** True when it rests on token counts that no tokenizer gave. */
  estimated: z.boolean(),
});

const rate = z.number().nonnegative().max(1_000_000);

/** US dollars for a million tokens. */
export const ratesSchema = z.strictObject({
  input: rate,
  /** These two are the input rate unless given. */
  cachedInput: rate.optional(),
  cacheWrite: rate.optional(),
  output: rate,
});

export const overrideSchema = z.object({
  model: z.string().trim().min(1, 'name the model'),
  /** Null for every address. */
  address: z.string().nullable(),
  rates: ratesSchema,
});

/** A model that a trace called, and where its price came from. */
const pricedModelSchema = z.object({
  model: z.string(),
  /** Null for the stand-in, which never has a price. */
  address: z.string().nullable(),
  source: z.enum(['override', 'library', 'none']),
  /** In a sentence: whose price it is, or why there is none. */
  note: z.string(),
});

export const traceCostSchema = z.object({
  /** Null when no call has a price. */
  total: costSchema.nullable(),
  calls: z.array(z.object({ step: z.string(), cost: costSchema })),
  models: z.array(pricedModelSchema),
  /** Why the user's prices could not be read. Nothing has a price then. */
  problem: z.string().nullable(),
});

export type Cost = z.infer<typeof costSchema>;
export type Rates = z.infer<typeof ratesSchema>;
export type Override = z.infer<typeof overrideSchema>;
export type PricedModel = z.infer<typeof pricedModelSchema>;
export type TraceCost = z.infer<typeof traceCostSchema>;

/** Cents, or two digits that count where a call costs less than that shows. */
export function formatDollars(usd: number): string {
  const digits =
    usd > 0 && usd < 0.1
      ? { minimumSignificantDigits: 2, maximumSignificantDigits: 2 }
      : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return `$${usd.toLocaleString('en-US', digits)}`;
}

export function formatCost({ usd, complete, estimated }: Cost): string {
  return (complete ? (estimated ? '≈' : '') : '≥') + formatDollars(usd);
}

/** Null stands for a reply that has no price. */
export function sumCosts(costs: readonly (Cost | null)[]): Cost | null {
  const known = costs.filter((cost) => cost !== null);
  if (known.length === 0) return null;
  return {
    usd: known.reduce((sum, { usd }) => sum + usd, 0),
    complete: costs.every((cost) => cost?.complete),
    estimated: known.some(({ estimated }) => estimated),
  };
}
