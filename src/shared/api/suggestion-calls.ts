import { z } from 'zod';
import { agentSchema } from '../agent/agent.ts';
import { planSchema } from '../experiment/plan.ts';
import { searchSettingsSchema, suggestionSchema } from '../suggestion/suggestion.ts';
import { call, nothing, path } from './call.ts';

const suite = z.object({ suitePath: path });

/** A suite has one search at a time, which the core holds in memory until it is dismissed. */
export const SUGGESTION_CALLS = {
  /** The suite as the agent would run it now. Lists the agent's tools, and asks no model. */
  'suggestions.baseline': call(suite, planSchema),
  /** Resolves as soon as the search is under way. */
  'suggestions.start': call(
    searchSettingsSchema.extend({
      suitePath: path,
      writer: agentSchema.pick({ model: true, timeouts: true }),
    }),
    suggestionSchema,
  ),
  /** Poll it while it runs. */
  'suggestions.get': call(suite, suggestionSchema.nullable()),
  /** The suites whose search is under way. */
  'suggestions.running': call(nothing, z.array(z.string())),
  /** Keeps the candidates that came. */
  'suggestions.cancel': call(suite, nothing),
  'suggestions.dismiss': call(suite, nothing),
};
