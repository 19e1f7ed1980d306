import type { Agent } from '../../agent/agent.ts';
import { offerTools } from '../../agent/offer-tools.ts';
import { FORMATS } from '../../formats/registry.ts';
import type { JsonObject } from '../../json.ts';
import type { Decision } from '../../trace/decision.ts';
import type { EventDraft, TraceEvent } from '../../trace/event.ts';
import { textMessage } from '../../trace/message.ts';
import { timed } from '../../trace/testing/events.ts';
import type { OfferedTool, ToolResult } from '../../trace/tool.ts';

export type Call = [name: string, values?: JsonObject, result?: string];

/** A string is an answer, and null a reply that has not come. */
export type Item =
  | string
  | Call[]
  | null
  | { user: string }
  | { settings: Partial<Agent> }
  | { tools: Record<string, string> }
  | { event: EventDraft };

export const resultOf = (text: string): ToolResult => ({
  content: [{ type: 'text', text }],
  isError: false,
});

export function toolsOf(descriptions: Record<string, string>): OfferedTool[] {
  const listed = Object.entries(descriptions).map(([name, description]) => ({
    server: 's',
    definition: { name, description, inputSchema: { type: 'object' } },
  }));
  return offerTools(listed, {}, FORMATS.tools);
}

function replyEvents(reply: string | Call[], step: string, salt: number): EventDraft[] {
  const made = typeof reply === 'string' ? [] : reply;
  const calls = made.map(([name, values = {}], index) => ({
    callId: `call-${salt}-${index}`,
    name,
    arguments: values,
    argumentsText: JSON.stringify(values, null, salt),
  }));
  const base = { notes: [], spans: [], keptText: '' };
  const decision: Decision =
    typeof reply === 'string'
      ? { kind: 'final', text: reply, ...base }
      : { kind: 'calls', text: '', calls, ...base };
  const message = textMessage('assistant', '');
  const usage = { inputTokens: 10 + salt, outputTokens: 1 };
  return [
    { type: 'model.ended', step, message, decision, finishReason: null, usage },
    ...calls.flatMap((call, index): EventDraft[] => {
      const id = `${step}.${index}`;
      const result = resultOf(made[index]?.[2] ?? 'ok');
      return [
        { type: 'tool.requested', step: id, parent: step, ...call, tool: null, violations: [] },
        { type: 'tool.ended', step: id, status: 'ok', failure: null, result, message },
      ];
    }),
  ];
}

/**
 * A run that opens with one message. The step of `items[2]` is `0-2`, and its first tool call's is
 * `0-2.0`. Another `salt` gives other ids, times, token counts and JSON spacing.
 */
export function runOf(items: readonly Item[], { salt = 0, live = false } = {}): TraceEvent[] {
  const agent: Agent = { model: { api: 'builtin' } };
  const started = { type: 'run.started', agent, template: null, approve: 'safe' } as const;
  let tools: OfferedTool[] = [];
  const drafts = items.flatMap((item, index): EventDraft[] => {
    const step = `${salt}-${index}`;
    if (item === null || typeof item === 'string' || Array.isArray(item)) {
      return [
        { type: 'model.started', step, model: 'm', format: 'tools' },
        { type: 'model.context', step, context: [], tools, seenBefore: 0 },
        ...(item === null ? [] : replyEvents(item, step, salt)),
      ];
    }
    if ('user' in item)
      return [{ type: 'user.message', step, message: textMessage('user', item.user) }];
    if ('settings' in item)
      return [{ ...started, cause: 'change', agent: { ...agent, ...item.settings } }];
    if ('event' in item) return [item.event];
    tools = toolsOf(item.tools);
    return [];
  });
  const ended: EventDraft = { type: 'run.ended', status: 'ok', answer: null, problem: null };
  const opening: EventDraft = {
    type: 'user.message',
    step: 'first',
    message: textMessage('user', 'Go'),
  };
  return timed([started, opening, ...drafts, ...(live ? [] : [ended])], 1000 * (salt + 1));
}
