import { z } from 'zod';
import {
  catalogueToolSchema,
  serverConnectionSchema,
  toolCallListingSchema,
  toolIdSchema,
  toolOfferSchema,
  toolVersionSchema,
} from '../catalogue/entries.ts';
import { jsonObjectSchema } from '../json.ts';
import { violationSchema } from '../trace/tool.ts';
import { call, id, nothing, path } from './call.ts';

export const MAX_NOTE_LENGTH = 2000;
const MAX_CALLS_PAGE = 500;

export const CATALOGUE_CALLS = {
  /** Starts nothing. Edits that are new in an agent file become versions here. */
  'catalogue.list': call(
    nothing,
    z.object({ tools: z.array(catalogueToolSchema), connections: z.array(serverConnectionSchema) }),
  ),
  /** Oldest first. */
  'catalogue.versions': call(toolIdSchema, z.array(toolVersionSchema)),
  /** Newest first. */
  'catalogue.calls': call(
    toolIdSchema.extend({
      failedOnly: z.boolean().default(false),
      limit: z.number().int().min(1).max(MAX_CALLS_PAGE).default(50),
      offset: z.number().int().nonnegative().default(0),
    }),
    z.array(toolCallListingSchema),
  ),
  /** The first model calls of the latest traces that were offered the tool. */
  'catalogue.offers': call(toolIdSchema, z.array(toolOfferSchema)),
  'catalogue.note': call(
    z.object({ version: id, note: z.string().trim().max(MAX_NOTE_LENGTH) }),
    nothing,
  ),
  /** `version` and `at` are a state's `server.id` and `change.at`. */
  'catalogue.dismissChange': call(z.object({ version: id, at: z.number() }), nothing),

  /** Starts the agent's servers, or starts them again, and keeps them for calls by hand. */
  'catalogue.connect': call(z.object({ agentPath: path }), z.array(serverConnectionSchema)),
  'catalogue.disconnect': call(z.object({ agentPath: path }), nothing),
  'catalogue.checkArguments': call(
    z.object({ schema: jsonObjectSchema, arguments: jsonObjectSchema }),
    z.object({ violations: z.array(violationSchema), schemaProblem: z.string().nullable() }),
  ),
  /**
   * Resolves with the call's trace as soon as that exists; `runs.cancel` stops it. Arguments that
   * break the schema are sent as they are. A destructive call is refused unless `confirmed`.
   */
  'catalogue.call': call(
    toolIdSchema.extend({
      agentPath: path,
      arguments: jsonObjectSchema,
      confirmed: z.boolean().default(false),
    }),
    z.object({ id }),
  ),
};
