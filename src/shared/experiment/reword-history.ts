import type { FormatId } from '../agent/agent.ts';
import type { HistoryEntry } from '../formats/format.ts';
import { FORMATS } from '../formats/registry.ts';
import type { Decision, ToolCall } from '../trace/decision.ts';
import { textMessage, type Message } from '../trace/message.ts';

type Reply = Extract<HistoryEntry, { kind: 'reply' }>;

export interface Rewording {
  from: FormatId;
  to: FormatId;
  isSameModel: boolean;
  /** A called tool's name in the new request. */
  rename(name: string): string;
}

function written(decision: Decision, keptText: string, results: Reply['results']): Reply {
  return {
    kind: 'reply',
    message: textMessage('assistant', keptText),
    decision: { ...decision, keptText, spans: [] },
    results,
  };
}

/** Signatures and reasoning fields mean something only to the model that wrote them. */
export function withoutProviderFields({ role, parts }: Message): Message {
  return {
    role,
    parts: parts.map((part) => (part.type === 'call' ? { ...part, providerFields: {} } : part)),
  };
}

function rewordReply(reply: Reply, { from, to, isSameModel, rename }: Rewording): Reply[] {
  const { decision, results } = reply;
  const message = isSameModel ? reply.message : withoutProviderFields(reply.message);
  if (decision.kind !== 'calls') {
    if (from === to) return [{ ...reply, message }];
    // One format's parse error and its advice would only mislead in another.
    return decision.kind === 'final'
      ? [written(decision, FORMATS[to].writeAnswer('', decision.text), [])]
      : [];
  }

  const calls = decision.calls.map((call): ToolCall => ({ ...call, name: rename(call.name) }));
  const isRenamed = calls.some((call, index) => call.name !== decision.calls[index]?.name);
  if (from === to && (to === 'tools' || !isRenamed)) {
    return [{ ...reply, message, decision: { ...decision, calls } }];
  }
  if (to === 'tools') return [written({ ...decision, calls }, decision.text, results)];
  // The text formats make one call at a time.
  return calls.map((call, index) =>
    written(
      { ...decision, calls: [call] },
      FORMATS[to].writeCall(index === 0 ? decision.text : '', call.name, call.arguments ?? {}),
      results.slice(index, index + 1),
    ),
  );
}

/** The same conversation, as if it had been held in another format or with other tool names. */
export function rewordHistory(
  history: readonly HistoryEntry[],
  rewording: Rewording,
): HistoryEntry[] {
  return history.flatMap((entry): HistoryEntry[] =>
    entry.kind === 'user' ? [entry] : rewordReply(entry, rewording),
  );
}
