import type { ModelReply, ModelRequest } from '../../shared/formats/format.ts';
import type { JsonObject } from '../../shared/json.ts';
import type { PausePoint } from '../../shared/trace/change.ts';
import type { EventDraft } from '../../shared/trace/event.ts';
import type { OfferedTool, ServerTool, ToolResult } from '../../shared/trace/tool.ts';

export interface EventSink {
  /** Stamps the time and queues the event. Order is kept. */
  record(event: EventDraft): void;
  /** Resolves once all that was recorded is committed; rejects if it cannot be. */
  committed(): Promise<void>;
}

/** For a request that is no step of a trace. */
export const UNRECORDED: EventSink = { record() {}, async committed() {} };

export interface StepContext {
  step: string;
  sink: EventSink;
  signal: AbortSignal;
}

export interface Model {
  /**
   * Records its own `http.*`, `model.delta` and `step.retried` events. Rejects with the signal's
   * reason when cancelled, and otherwise with an error whose message is fit for the user.
   */
  complete(request: ModelRequest, context: StepContext): Promise<ModelReply>;
}

/** A call that got no answer, so its outcome is unknown. */
export class ToolCallLost extends Error {
  readonly failure: 'timeout' | 'crash';

  constructor(failure: 'timeout' | 'crash', message: string) {
    super(message);
    this.failure = failure;
  }
}

export interface Toolbox {
  /**
   * The present tools. Connects on first use, and lists a server again if it announced a change.
   * Records the discovery steps. Rejects when a server cannot be reached for the first time.
   */
  list(signal: AbortSignal): Promise<ServerTool[]>;
  /**
   * One attempt; a server that has died is started again first. Records progress and frames.
   * Any error that the server reports is a result. Rejects with `ToolCallLost`, or with the
   * signal's reason when cancelled.
   */
  call(tool: ServerTool, args: JsonObject, context: StepContext): Promise<ToolResult>;
  /** Ends every connection, and every process that was started. */
  close(): Promise<void>;
}

export interface PendingCall {
  step: string;
  tool: OfferedTool;
  arguments: JsonObject;
  /** The user changed the model's arguments. */
  isChanged: boolean;
  /** An earlier run sent it and got no answer, and sending it twice could do harm. */
  isOutcomeUnknown: boolean;
}

/** Awaited before a tool runs. It may hold the call for any time. */
export type Gate = (pending: PendingCall, signal: AbortSignal) => Promise<'proceed' | 'deny'>;

export interface Stop {
  point: PausePoint;
  /** The model call or tool call. Null before a model call, which has not begun. */
  step: string | null;
}

/** Awaited before and after each step. It may hold the run, and record changes to it. */
export type Stops = (stop: Stop, signal: AbortSignal) => Promise<void>;

export type Outcome = Pick<EventDraft<'tool.ended'>, 'status' | 'failure' | 'result' | 'source'>;

/** How an earlier run's same call ended, or null to run the tool. */
export type Recording = (call: Pick<PendingCall, 'step' | 'tool' | 'arguments'>) => Outcome | null;

/** Names a new step. A replay gives each the name that it had. */
export type StepIds = (of: { kind: 'user' | 'model' } | { kind: 'tool'; callId: string }) => string;
