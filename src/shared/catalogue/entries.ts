import { z } from 'zod';
import { toolEditSchema } from '../agent/agent.ts';
import type { EventOf } from '../trace/event.ts';
import { stepSchema } from '../trace/step.ts';
import { toolDefinitionSchema } from '../trace/tool.ts';

/** The server of a tool whose trace does not name one. */
export const UNKNOWN_SERVER = '';
/** The call id of a call that a person made, not a model. */
export const BY_HAND = 'by-hand';

export const isByHand = ({ parent, callId }: EventOf<'tool.requested'>): boolean =>
  parent === null && callId === BY_HAND;

/** `name` is the server's name for the tool, whatever an edit calls it. */
export const toolIdSchema = z.object({ server: z.string(), name: z.string() });

const serverVersionSchema = z.object({ id: z.string(), definition: toolDefinitionSchema });

/** A tool as one agent has it now. Two agents can give one name to different servers. */
const toolStateSchema = z.object({
  /** Null for a tool that is known only from traces of no present agent. */
  agentPath: z.string().nullable(),
  server: serverVersionSchema,
  /** As the agent file has it. */
  edit: toolEditSchema,
  editKey: z.string(),
  /** The id of the version that the model gets. */
  version: z.string(),
  /** False when the server's latest list left the tool out. */
  listed: z.boolean(),
  /** The server's latest change, until it is dismissed. */
  change: z.object({ from: serverVersionSchema, at: z.number() }).nullable(),
  /** The definition that the edit was written against, when that is not the present one. */
  editedOn: serverVersionSchema.nullable(),
});

export const catalogueToolSchema = toolIdSchema.extend({
  /** The most recently seen first. */
  states: z.tuple([toolStateSchema], toolStateSchema),
  versions: z.number(),
  calls: z.number(),
  /** Calls that ended well or in an error. Denied and cancelled ones did neither. */
  answered: z.number(),
  errors: z.number(),
  /** Of the calls that ended well. */
  medianResultBytes: z.number().nullable(),
});

const stepLinkSchema = z.object({ traceId: z.string(), title: z.string(), step: z.string() });

export const toolVersionSchema = z.object({
  id: z.string(),
  /** The server's definition, under any edit. */
  server: serverVersionSchema,
  /** Null for a version that came from the server. */
  edit: toolEditSchema.nullable(),
  firstSeenAt: z.number(),
  note: z.string(),
  traceCount: z.number(),
  /** The latest few of the traces that used it. */
  traces: z.array(stepLinkSchema),
});

export const toolCallListingSchema = stepLinkSchema.extend({
  summary: stepSchema,
  version: z.string(),
  at: z.number(),
  byHand: z.boolean(),
  resultBytes: z.number().nullable(),
});

/** A model call that was offered the tool. */
export const toolOfferSchema = stepLinkSchema.extend({
  /** Counts the trace's model calls from 1. */
  number: z.number(),
  outcome: z.string().nullable(),
  /** The edit that the model saw. */
  edit: toolEditSchema,
});

export const serverConnectionSchema = z.object({
  agentPath: z.string(),
  server: z.string(),
  /** Why the server could not be reached; null when it is connected. */
  problem: z.string().nullable(),
});

export type ToolId = z.infer<typeof toolIdSchema>;
export type ServerVersion = z.infer<typeof serverVersionSchema>;
export type ToolState = z.infer<typeof toolStateSchema>;
export type CatalogueTool = z.infer<typeof catalogueToolSchema>;
export type StepLink = z.infer<typeof stepLinkSchema>;
export type ToolVersion = z.infer<typeof toolVersionSchema>;
export type ToolCallListing = z.infer<typeof toolCallListingSchema>;
export type ToolOffer = z.infer<typeof toolOfferSchema>;
export type ServerConnection = z.infer<typeof serverConnectionSchema>;
