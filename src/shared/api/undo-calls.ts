import { z } from 'zod';
import { suiteCaseSchema } from '../suite/suite.ts';
import { call, id, nothing, path } from './call.ts';

/** The core then makes the delete final, whatever has become of the page. */
export const UNDO_WINDOW_MS = 20_000;

const deletableSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('trace'), id }),
  z.object({ kind: z.literal('experiment'), id }),
  /** A file outside the data folder only leaves the list. */
  z.object({ kind: z.literal('agent'), path }),
  z.object({ kind: z.literal('suite'), path }),
  /** Refused when the file no longer has `was`. */
  z.object({
    kind: z.literal('case'),
    path,
    index: z.number().int().nonnegative(),
    was: suiteCaseSchema,
  }),
]);

export type Deletable = z.infer<typeof deletableSchema>;

export const UNDO_CALLS = {
  /** It is gone at once, for every process. The ticket brings it back for a short while. */
  'undo.delete': call(deletableSchema, z.object({ ticket: id })),
  'undo.restore': call(z.object({ ticket: id }), nothing),
};
