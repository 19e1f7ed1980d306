import { randomUUID } from 'node:crypto';
import type { Agent, ApproveMode } from '../../shared/agent/agent.ts';
import { UNKNOWN_SERVER } from '../../shared/catalogue/entries.ts';
import type { JsonObject } from '../../shared/json.ts';
import type { ApprovalAnswer, EventDraft } from '../../shared/trace/event.ts';
import { hintsOf, type OfferedTool, type ServerTool } from '../../shared/trace/tool.ts';
import type { Conversation } from './conversation.ts';
import type { EventSink, Gate } from './ports.ts';

type Reason = EventDraft<'approval.requested'>['reason'];
type Verdict = Pick<EventDraft<'approval.answered'>, 'answer' | 'by'>;

export interface ApprovalRequest {
  step: string;
  tool: OfferedTool;
  arguments: JsonObject;
  reason: Reason;
  destructive: boolean;
}

/** The signal aborts when the question has lapsed; what is returned after that is ignored. */
export type AskUser = (request: ApprovalRequest, signal: AbortSignal) => Promise<ApprovalAnswer>;

interface ApprovalOptions {
  agent: Agent;
  mode: ApproveMode;
  /** Null when there is nobody to ask. */
  ask: AskUser | null;
  conversation: Conversation;
  sink: EventSink;
}

export function trustsHints(agent: Agent, tool: ServerTool): boolean {
  return !agent.mcpServers?.[tool.server]?.alwaysAsk;
}

function reasonToAsk({ agent, mode }: ApprovalOptions, tool: ServerTool): Reason | null {
  // A tool that only a trace knows runs nothing.
  if (mode === 'all' || tool.server === UNKNOWN_SERVER) return null;
  if (mode === 'none') return 'run-always-asks';
  if (!trustsHints(agent, tool)) return 'server-always-asks';
  return hintsOf(tool.definition).readOnly ? null : 'not-read-only';
}

export function createApprovalGate(options: ApprovalOptions): Gate {
  const { ask, conversation, sink } = options;
  const waiting = new Map<ApprovalRequest, (verdict: Verdict) => void>();
  const isCovered = ({ reason, tool }: ApprovalRequest) =>
    reason === 'not-read-only' && conversation.isAlwaysAllowed(tool);

  async function verdictOn(request: ApprovalRequest, signal: AbortSignal): Promise<Verdict> {
    if (isCovered(request)) return { answer: 'always', by: 'earlier' };
    if (!ask) return { answer: 'deny', by: 'default' };
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<Verdict>();
    const question = new AbortController();
    signal.addEventListener('abort', () => reject(signal.reason), { signal: question.signal });
    waiting.set(request, resolve);
    ask(request, question.signal).then((answer) => resolve({ answer, by: 'user' }), reject);
    try {
      return await promise;
    } finally {
      waiting.delete(request);
      question.abort();
    }
  }

  return async (pending, signal) => {
    if (!pending.tool.origin) return 'proceed';
    const { tool } = pending;
    const reason = pending.isOutcomeUnknown
      ? 'outcome-unknown'
      : reasonToAsk(options, pending.tool.origin);
    if (reason === null) return 'proceed';

    const step = randomUUID();
    const { destructive } = hintsOf(pending.tool.origin.definition);
    sink.record({
      type: 'approval.requested',
      step,
      parent: pending.step,
      name: tool.name,
      reason,
      destructive,
      ...(pending.isChanged && { arguments: pending.arguments }),
    });
    const verdict = await verdictOn(
      { step, tool, arguments: pending.arguments, reason, destructive },
      signal,
    );
    sink.record({ type: 'approval.answered', step, ...verdict });
    // An "always" also answers the parallel calls to the same tool.
    for (const [request, answer] of waiting) {
      if (isCovered(request)) answer({ answer: 'always', by: 'earlier' });
    }
    return verdict.answer === 'deny' ? 'deny' : 'proceed';
  };
}
