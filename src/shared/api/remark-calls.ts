import { z } from 'zod';
import { MAX_NOTE_LENGTH, MAX_TAG_LENGTH, MAX_TAGS } from '../trace/remarks.ts';
import { call, id, nothing } from './call.ts';

export const REMARK_CALLS = {
  /** Changes only what is given. An empty note removes the note. */
  'traces.remark': call(
    z.object({
      id,
      note: z.string().max(MAX_NOTE_LENGTH).optional(),
      addTags: z.array(z.string().max(MAX_TAG_LENGTH)).max(MAX_TAGS).optional(),
      removeTags: z.array(z.string()).optional(),
    }),
    nothing,
  ),
  /** Each tag, and how many traces have it. */
  'traces.tags': call(nothing, z.array(z.object({ tag: z.string(), traces: z.number() }))),
};
