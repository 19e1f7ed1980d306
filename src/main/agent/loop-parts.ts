import type { Agent } from '../../shared/agent/agent.ts';
import type { Format } from '../../shared/formats/format.ts';
import type { Conversation } from './conversation.ts';
import type { EventSink, Gate, Model, Recording, StepIds, Stops, Toolbox } from './ports.ts';

/** All that the loop is handed. It knows no wire format, no database and no user. */
export interface LoopParts {
  /** The prompt and the edits are read from `conversation`, since they can change at a stop. */
  agent: Agent;
  format: Format;
  model: Model;
  toolbox: Toolbox;
  /** Must apply each event to `conversation`. */
  sink: EventSink;
  conversation: Conversation;
  stopAt: Stops;
  recording: Recording;
  gate: Gate;
  stepId: StepIds;
  signal: AbortSignal;
}
