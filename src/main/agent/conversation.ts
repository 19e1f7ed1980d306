import { AGENT_DEFAULTS, type FormatId } from '../../shared/agent/agent.ts';
import { historyOf } from '../../shared/capture/history-of.ts';
import { messageKey } from '../../shared/capture/message-keys.ts';
import { rewordHistory } from '../../shared/experiment/reword-history.ts';
import type { HistoryEntry } from '../../shared/formats/format.ts';
import type { JsonObject } from '../../shared/json.ts';
import type { Change, PausePoint } from '../../shared/trace/change.ts';
import type { Decision, ToolCall } from '../../shared/trace/decision.ts';
import type { EventDraft, EventType } from '../../shared/trace/event.ts';
import type { Message } from '../../shared/trace/message.ts';
import type { OfferedTool, ToolResult } from '../../shared/trace/tool.ts';
import { errorResult } from '../tools/tool-result.ts';

/** What `apply` needs of an earlier run. Only the last `model.context` matters, so it is read apart. */
export const CONVERSATION_EVENT_TYPES: readonly EventType[] = [
  'run.started',
  'context.adopted',
  'user.message',
  'model.started',
  'model.ended',
  'tool.requested',
  'tool.started',
  'tool.ended',
  'approval.requested',
  'approval.answered',
  'pause.started',
  'pause.ended',
  'step.changed',
];

const NOT_RUN = errorResult('The run was stopped before this call was made.');
export const OUTCOME_UNKNOWN = errorResult(
  'The run was stopped during this call. It may or may not have taken effect.',
);

export interface CallState {
  call: ToolCall;
  /** The latest step that took it up. A resumed run takes an unanswered call up again. */
  step: string | null;
  tool: OfferedTool | null;
  /** Its server has heard of it. */
  wasSent: boolean;
  result: ToolResult | null;
  /** The user's, in place of the model's. */
  arguments: JsonObject | null;
  /** A result that the user gave before the call could run. */
  supplied: Extract<Change, { kind: 'result' }> | null;
}

interface UserTurn {
  kind: 'user';
  step: string;
  message: Message;
}

export interface ReplyTurn {
  kind: 'reply';
  step: string;
  format: FormatId;
  model: string | null;
  message: Message;
  decision: Decision;
  calls: CallState[];
}

/** Who will read the history. */
export interface Reader {
  format: FormatId;
  model: string;
  tools: readonly OfferedTool[];
}

const permissionKey = (tool: OfferedTool | null | undefined) =>
  JSON.stringify([tool?.origin?.server, tool?.origin?.definition]);

function callStates(decision: Decision): CallState[] {
  return (decision.kind === 'calls' ? decision.calls : []).map((call) => ({
    call,
    step: null,
    tool: null,
    wasSent: false,
    result: null,
    arguments: null,
    supplied: null,
  }));
}

function entriesOf(turn: ReplyTurn, reader: Reader): HistoryEntry[] {
  const { message, decision, calls } = turn;
  // Providers refuse a call with no result.
  const results = calls.map(
    ({ result, supplied, wasSent }) =>
      result ?? supplied?.result ?? (wasSent ? OUTCOME_UNKNOWN : NOT_RUN),
  );
  const rename = (name: string) => {
    const origin = calls.find(({ call }) => call.name === name)?.tool?.origin;
    const isSame = (tool: OfferedTool) =>
      tool.origin?.server === origin?.server &&
      tool.origin?.definition.name === origin?.definition.name;
    return (origin && reader.tools.find(isSame)?.name) ?? name;
  };
  return rewordHistory([{ kind: 'reply', message, decision, results }], {
    from: turn.format,
    to: reader.format,
    isSameModel: turn.model === reader.model,
    rename,
  });
}

/** All that the loop remembers. It comes from events alone, so a stored trace can go on. */
export class Conversation {
  readonly turns: (UserTurn | ReplyTurn)[] = [];
  /** The settings in force. */
  run: EventDraft<'run.started'> | null = null;
  lastContext: readonly Message[] = [];
  lastTools: readonly OfferedTool[] = [];
  /** The tools of the captured call that a fork went on from. */
  adoptedTools: readonly OfferedTool[] = [];
  /** Where the run stood when it was stopped during a pause. */
  openPause: { point: PausePoint; callId: string | null } | null = null;
  readonly #calls = new Map<string | null, CallState>();
  readonly #callsByApproval = new Map<string, CallState | undefined>();
  readonly #alwaysAllowed = new Set<string>();
  /** A turn gives the same objects until it or the reader changes, so only news is worked on. */
  readonly #entries = new Map<UserTurn | ReplyTurn | null, HistoryEntry[]>();
  #reader: Reader | undefined;
  #writer: Pick<ReplyTurn, 'format' | 'model'> = { format: AGENT_DEFAULTS.format, model: null };

  /** The latest turn, if the model had it. */
  get lastReply(): ReplyTurn | null {
    const turn = this.turns.at(-1);
    return turn?.kind === 'reply' ? turn : null;
  }

  callAt(step: string): CallState | undefined {
    return this.#calls.get(step);
  }

  /** Replies that were written in another format, or with other tool names, are reworded. */
  historyFor(reader: Reader): HistoryEntry[] {
    const { format, model, tools } = this.#reader ?? {};
    if (reader.format !== format || reader.model !== model || reader.tools !== tools) {
      this.#entries.clear();
    }
    this.#reader = reader;
    return this.turns.flatMap((turn) => {
      const entries: HistoryEntry[] =
        this.#entries.get(turn) ??
        (turn.kind === 'user'
          ? [{ kind: 'user', message: turn.message }]
          : entriesOf(turn, reader));
      this.#entries.set(turn, entries);
      return entries;
    });
  }

  /** Drops the entries that the event is about to outdate. */
  #outdate(event: EventDraft, call: CallState | undefined): void {
    const { lastReply } = this;
    const isOfCall = event.type === 'tool.started' || event.type === 'tool.ended';
    const isOfLast =
      event.type === 'tool.requested' || (isOfCall && call && lastReply?.calls.includes(call));
    if (isOfLast) this.#entries.delete(lastReply);
    else if (isOfCall || event.type === 'step.changed') this.#entries.clear();
  }

  apply(event: EventDraft): void {
    const call = 'step' in event ? this.#calls.get(event.step) : undefined;
    this.#outdate(event, call);
    switch (event.type) {
      case 'run.started':
        this.run = event;
        if (event.cause !== 'resume' && event.cause !== 'change') this.openPause = null;
        break;
      case 'context.adopted':
        this.#adopt(event);
        break;
      case 'user.message':
        this.turns.push({ kind: 'user', step: event.step, message: event.message });
        break;
      case 'model.started':
        this.#writer = { format: event.format, model: event.model };
        break;
      case 'model.context':
        this.lastContext = event.context;
        this.lastTools = event.tools;
        break;
      case 'model.ended': {
        const { step, message, decision } = event;
        const calls = callStates(decision);
        this.turns.push({ kind: 'reply', step, ...this.#writer, message, decision, calls });
        break;
      }
      case 'tool.requested': {
        const state = this.lastReply?.calls.find((each) => each.call.callId === event.callId);
        if (!state) break;
        Object.assign(state, { step: event.step, tool: event.tool });
        this.#calls.set(event.step, state);
        break;
      }
      case 'tool.started':
        if (call) call.wasSent = true;
        break;
      case 'tool.ended':
        if (call) call.result = event.result;
        break;
      case 'approval.requested':
        this.#callsByApproval.set(event.step, this.#calls.get(event.parent));
        break;
      case 'approval.answered':
        if (event.answer === 'always') {
          this.#alwaysAllowed.add(permissionKey(this.#callsByApproval.get(event.step)?.tool));
        }
        break;
      case 'pause.started':
        this.openPause = {
          point: event.point,
          callId: this.#calls.get(event.parent)?.call.callId ?? null,
        };
        break;
      case 'pause.ended':
        this.openPause = null;
        break;
      case 'step.changed':
        if (call) changeCall(call, event.change);
        else this.#changeTurn(event.step, event.change);
        break;
      default:
    }
  }

  /** Each turn keeps the step that shows it, so that the user can change it there. */
  #adopt(seen: EventDraft<'context.adopted'>): void {
    const known = this.turns.splice(0);
    const turns = historyOf(seen).map((entry, index): UserTurn | ReplyTurn => {
      const isShown = (turn: UserTurn | ReplyTurn) =>
        turn.step !== seen.call && messageKey(turn.message) === messageKey(entry.message);
      const at = known.findIndex(isShown);
      const [shown] = at < 0 ? [] : known.splice(at, 1);
      const step = shown?.step ?? `history-${index + 1}`;
      if (entry.kind === 'user') return { ...entry, step };
      const calls = callStates(entry.decision);
      for (const [place, state] of calls.entries()) {
        state.result = entry.results[place] ?? null;
        state.step = (shown?.kind === 'reply' && shown.calls[place]?.step) || null;
        if (state.step !== null) this.#calls.set(state.step, state);
      }
      const { message, decision } = entry;
      return {
        kind: 'reply',
        step,
        format: seen.format,
        model: seen.model,
        message,
        decision,
        calls,
      };
    });
    this.turns.push(...turns, ...known.filter(({ step }) => step === seen.call));
    this.adoptedTools = seen.tools;
  }

  #changeTurn(step: string, change: Change): void {
    const turn = this.turns.find((candidate) => candidate.step === step);
    if (turn?.kind === 'user' && change.kind === 'message') turn.message = change.message;
    if (turn?.kind === 'reply' && change.kind === 'arguments') {
      const state = turn.calls.find(({ call }) => call.callId === change.callId);
      if (state) changeCall(state, change);
    }
    if (turn?.kind === 'reply' && change.kind === 'reply') {
      const { message, decision } = change;
      const isAnswered = turn.calls.some((call) => call.step !== null);
      Object.assign(turn, {
        message,
        decision,
        calls: isAnswered ? turn.calls : callStates(decision),
      });
    }
  }

  /** "Always" covers the tool as it was defined. A server that changes it is asked about again. */
  isAlwaysAllowed(tool: OfferedTool): boolean {
    return this.#alwaysAllowed.has(permissionKey(tool));
  }
}

function changeCall(call: CallState, change: Change): void {
  if (change.kind === 'arguments') call.arguments = change.arguments;
  if (change.kind !== 'result') return;
  if (call.result) call.result = change.result;
  else call.supplied = change;
}
