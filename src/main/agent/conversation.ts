import type { HistoryEntry } from '../../shared/formats/format.ts';
import type { EventDraft, EventType } from '../../shared/trace/event.ts';
import type { Message } from '../../shared/trace/message.ts';
import type { OfferedTool, ToolResult } from '../../shared/trace/tool.ts';

/** What `apply` needs of an earlier run. Only the last `model.context` matters, so it is read apart. */
export const CONVERSATION_EVENT_TYPES: readonly EventType[] = [
  'user.message',
  'model.ended',
  'tool.requested',
  'tool.started',
  'tool.ended',
  'approval.requested',
  'approval.answered',
];

export function errorResult(text: string): ToolResult {
  return { content: [{ type: 'text', text }], isError: true };
}

const NOT_RUN = errorResult('The run was stopped before this call was made.');
const OUTCOME_UNKNOWN = errorResult(
  'The run was stopped during this call. It may or may not have taken effect.',
);

interface CallState {
  /** The reply's results, and this call's place among them. */
  results: ToolResult[];
  index: number;
  tool: OfferedTool | null;
}

const permissionKey = (tool: OfferedTool | null | undefined) =>
  JSON.stringify([tool?.origin?.server, tool?.origin?.definition]);

/** All that the loop remembers. It comes from events alone, so a stored trace can go on. */
export class Conversation {
  readonly history: HistoryEntry[] = [];
  lastContext: readonly Message[] = [];
  readonly #calls = new Map<string, CallState>();
  readonly #callsByApproval = new Map<string, CallState | undefined>();
  readonly #alwaysAllowed = new Set<string>();
  #nextCallIndex = 0;

  apply(event: EventDraft): void {
    switch (event.type) {
      case 'user.message':
        this.history.push({ kind: 'user', message: event.message });
        break;
      case 'model.context':
        this.lastContext = event.context;
        break;
      case 'model.ended': {
        const { message, decision } = event;
        // Providers refuse a call with no result, so each has one from the start.
        const results = decision.kind === 'calls' ? decision.calls.map(() => NOT_RUN) : [];
        this.history.push({ kind: 'reply', message, decision, results });
        this.#nextCallIndex = 0;
        break;
      }
      case 'tool.requested': {
        const reply = this.history.at(-1);
        const results = reply?.kind === 'reply' ? reply.results : [];
        this.#calls.set(event.step, { results, index: this.#nextCallIndex++, tool: event.tool });
        break;
      }
      case 'tool.started':
      case 'tool.ended': {
        const call = this.#calls.get(event.step);
        if (call)
          call.results[call.index] = event.type === 'tool.ended' ? event.result : OUTCOME_UNKNOWN;
        break;
      }
      case 'approval.requested':
        this.#callsByApproval.set(event.step, this.#calls.get(event.parent));
        break;
      case 'approval.answered':
        if (event.answer === 'always') {
          this.#alwaysAllowed.add(permissionKey(this.#callsByApproval.get(event.step)?.tool));
        }
        break;
      default:
    }
  }

  /** "Always" covers the tool as it was defined. A server that changes it is asked about again. */
  isAlwaysAllowed(tool: OfferedTool): boolean {
    return this.#alwaysAllowed.has(permissionKey(tool));
  }
}
