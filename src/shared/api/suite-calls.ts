import { z } from 'zod';
import { agentSchema, editsSchema } from '../agent/agent.ts';
import { experimentSchema } from '../experiment/record.ts';
import { jsonObjectSchema } from '../json.ts';
import { suiteCaseSchema, suiteSchema, suiteSettingsSchema } from '../suite/suite.ts';
import { serverToolSchema } from '../trace/tool.ts';
import { call, id, nothing, path } from './call.ts';

const suiteEntrySchema = z.object({
  path: z.string(),
  name: z.string(),
  /** The file is in the data folder, so removing the suite deletes it. */
  managed: z.boolean(),
  /** Null when the file cannot be read; `problem` then says why. */
  agentPath: z.string().nullable(),
  cases: z.number(),
  problem: z.string().nullable(),
});

const openSuiteSchema = z.object({
  path: z.string(),
  name: z.string(),
  suite: suiteSchema,
  agentPath: z.string(),
  /** Null when the agent's file cannot be read; `agentProblem` then says why. */
  agent: agentSchema.nullable(),
  agentProblem: z.string().nullable(),
});

/** Without a path, the file goes beside its agent. */
const newSuiteSchema = z.object({
  name: z.string().trim().min(1),
  agentPath: path,
  path: path.optional(),
});

/** Cases that the suite already has are not added again. */
const addedSchema = z.object({ added: z.number(), notes: z.array(z.string()) });

export type SuiteEntry = z.infer<typeof suiteEntrySchema>;
export type OpenSuite = z.infer<typeof openSuiteSchema>;
export type NewSuite = z.infer<typeof newSuiteSchema>;

export const SUITE_CALLS = {
  'suites.list': call(nothing, z.array(suiteEntrySchema)),
  /** Starts nothing. */
  'suites.read': call(z.object({ path }), openSuiteSchema),
  /** Lists an existing suite file. Starts nothing. */
  'suites.add': call(z.object({ path }), suiteEntrySchema),
  'suites.create': call(newSuiteSchema, suiteEntrySchema),
  /** Writes only what differs between the two. A new `agent` is a full path. */
  'suites.changeSettings': call(
    z.object({ path, was: suiteSettingsSchema, now: suiteSettingsSchema }),
    nothing,
  ),
  'suites.addCase': call(z.object({ path, case: suiteCaseSchema }), addedSchema),
  /** Refused when the file no longer has `was`. */
  'suites.changeCase': call(
    z.object({
      path,
      index: z.number().int().nonnegative(),
      was: suiteCaseSchema,
      now: suiteCaseSchema,
    }),
    nothing,
  ),
  /** `data` is a JSONL or CSV file, in base64. */
  'suites.import': call(z.object({ path, fileName: z.string(), data: z.string() }), addedSchema),
  /** Makes a case of a model call. `suite` is a suite's path, or one to create. */
  'suites.keep': call(
    z.object({
      traceId: id,
      step: id,
      expect: z.string().min(1).nullable(),
      arguments: jsonObjectSchema.optional(),
      suite: z.union([path, newSuiteSchema]),
    }),
    z.object({ path: z.string(), added: z.number() }),
  ),
  /** Starts the agent's servers, lists their tools and ends them. */
  'suites.agentTools': call(z.object({ agentPath: path }), z.array(serverToolSchema)),
  /** Reads the files afresh. `edits` stand in for the agent's in a second arm. */
  'suites.run': call(z.object({ path, edits: editsSchema.optional() }), experimentSchema),
};
