import { toolCallOf } from '../capture/read-reply.ts';
import { InputError } from '../errors.ts';
import { newCallId } from '../formats/call-id.ts';
import type { HistoryEntry } from '../formats/format.ts';
import { textOf } from '../trace/message.ts';
import type { ServerTool, ToolResult } from '../trace/tool.ts';
import { readChatMessage } from '../wire/chat/read-chat.ts';
import { contentOf } from '../wire/content.ts';
import { clientCalls } from '../wire/hosted.ts';
import type { ChatMessage, ChatTool, ChatToolCall } from './chat-form.ts';

type Assistant = Extract<ChatMessage, { role: 'assistant' }>;
type ToolMessage = Extract<ChatMessage, { role: 'tool' }>;

/** Results may come in any order. Where ids are missing or repeated, their order decides. */
function resultsFor(calls: readonly ChatToolCall[], answers: ToolMessage[], at: number) {
  const unused = [...answers];
  const results = calls.map(({ id, function: { name } }): ToolResult => {
    const index = unused.findIndex(({ tool_call_id: own }) => !id || !own || own === id);
    const [answer] = index < 0 ? [] : unused.splice(index, 1);
    if (!answer) {
      throw new InputError(`message ${at + 1} calls ${name}, but no tool message answers that`);
    }
    return { content: contentOf(answer.content), isError: false };
  });
  if (unused.length > 0) {
    throw new InputError(`a tool message after message ${at + 1} answers none of its calls`);
  }
  return results;
}

function replyOf(message: Assistant, answers: ToolMessage[], at: number): HistoryEntry {
  const read = readChatMessage(message);
  const said = read.parts.filter((part) => part.type !== 'call');
  const calls = clientCalls(read.parts).map((call, index) => ({
    ...call,
    callId: call.callId || newCallId(`${at} ${index}`),
    argumentsText: call.argumentsText || '{}',
  }));
  const common = { text: textOf(said), keptText: textOf(said), notes: [], spans: [] };
  return {
    kind: 'reply',
    message: { ...read, parts: [...said, ...calls] },
    decision:
      calls.length > 0
        ? { kind: 'calls', calls: calls.map(toolCallOf), ...common }
        : { kind: 'final', ...common },
    results: resultsFor(message.tool_calls ?? [], answers, at),
  };
}

export interface ChatHistory {
  /** From an opening system message. */
  system: string | undefined;
  history: HistoryEntry[];
}

/** Throws an `InputError` when calls and results do not pair up. */
export function readChatHistory(messages: readonly ChatMessage[]): ChatHistory {
  const turns: {
    at: number;
    message: Exclude<ChatMessage, ToolMessage>;
    answers: ToolMessage[];
  }[] = [];
  for (const [at, message] of messages.entries()) {
    const turn = turns.at(-1);
    if (message.role !== 'tool') turns.push({ at, message, answers: [] });
    else if (turn?.message.role === 'assistant') turn.answers.push(message);
    else throw new InputError(`message ${at + 1} is a tool's result, but follows no call`);
  }
  const entries = turns.map(({ at, message, answers }): HistoryEntry => {
    if (message.role === 'assistant') return replyOf(message, answers, at);
    return { kind: 'user', message: readChatMessage(message) };
  });
  const [first, ...rest] = entries;
  return first?.message.role === 'system'
    ? { system: textOf(first.message.parts), history: rest }
    : { system: undefined, history: entries };
}

export function serverToolsOf(tools: readonly ChatTool[]): ServerTool[] {
  return tools.map(({ function: { name, description, parameters } }) => ({
    server: '',
    definition: {
      name,
      ...(description !== undefined && { description }),
      inputSchema: parameters ?? { type: 'object', properties: {} },
    },
  }));
}
