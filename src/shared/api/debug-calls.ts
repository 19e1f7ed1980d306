import { z } from 'zod';
import { approveModeSchema, formatIdSchema, modelSettingsSchema } from '../agent/agent.ts';
import { breakpointSchema, MAX_BREAKPOINTS } from '../debug/breakpoint.ts';
import {
  continueActionSchema,
  editableStateSchema,
  interventionSchema,
} from '../debug/intervention.ts';
import { replayResultSchema } from '../replay/divergence.ts';
import { traceSummarySchema } from '../trace/summary.ts';
import { call, id, nothing, path } from './call.ts';

const breakpoints = z.array(breakpointSchema).max(MAX_BREAKPOINTS);
const interventions = z.array(interventionSchema).default([]);
/** Stops at the first place that it can. */
const paused = z.boolean().default(false);

export const DEBUG_CALLS = {
  /** They are stored, and hold for every run in the app, also for those under way. */
  'breakpoints.get': call(nothing, breakpoints),
  'breakpoints.set': call(z.object({ breakpoints }), nothing),

  /** Stops at the next place that it can. A request or a tool call under way ends first. */
  'runs.pause': call(z.object({ id }), nothing),
  /** `step` is the pause. If an intervention is refused, none is made and the run stays paused. */
  'runs.continue': call(
    z.object({ id, step: id, action: continueActionSchema, interventions }),
    nothing,
  ),
  /** Goes on with a run that was interrupted, was cancelled or failed, with its own settings. */
  'runs.resume': call(z.object({ id, paused }), nothing),

  /**
   * What can be changed: now, or in a fork at `forkAt`. There the step itself is included, so that
   * its reply or result can be shown.
   */
  'runs.state': call(z.object({ id, forkAt: id.optional() }), editableStateSchema),
  /**
   * Resolves as soon as the new trace exists. The step is done again, unless an intervention gives
   * its reply or result. An imported trace needs `agentPath`.
   */
  'runs.fork': call(
    z.object({
      id,
      step: id,
      interventions,
      /** Takes all of this agent's settings in place of the recorded ones. */
      agentPath: path.optional(),
      model: modelSettingsSchema.optional(),
      format: formatIdSchema.optional(),
      /** Answers a call from the parent's recording where its tool and arguments match. */
      useRecordedResults: z.boolean().default(false),
      approve: approveModeSchema.default('safe'),
      paused,
    }),
    z.object({ id }),
  ),
  /** The forks that were made from this trace itself, oldest first. */
  'traces.forks': call(z.object({ id }), z.array(traceSummarySchema)),

  /** Stores nothing. With `agentPath`, that agent's servers are started to be listed. */
  'traces.replay': call(z.object({ id, agentPath: path.optional() }), replayResultSchema),
};
