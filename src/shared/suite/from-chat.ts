import { InputError } from '../errors.ts';
import { newCallId } from '../formats/call-id.ts';
import type { HistoryEntry } from '../formats/format.ts';
import { readArguments } from '../formats/values/read-arguments.ts';
import type { ToolCall } from '../trace/decision.ts';
import { textOf, type CallPart, type ContentPart } from '../trace/message.ts';
import type { ServerTool, ToolResult } from '../trace/tool.ts';
import {
  DATA_URL,
  type ChatContent,
  type ChatMessage,
  type ChatTool,
  type ChatToolCall,
} from './chat-form.ts';

type Assistant = Extract<ChatMessage, { role: 'assistant' }>;
type ToolMessage = Extract<ChatMessage, { role: 'tool' }>;

export function partsOf(content: ChatContent | null | undefined): ContentPart[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return (content ?? []).map((part) => {
    if (part.type === 'text') return { type: 'text', text: part.text };
    const [start = '', mimeType = ''] = DATA_URL.exec(part.image_url.url) ?? [];
    return { type: 'image', mimeType, data: part.image_url.url.slice(start.length) };
  });
}

function callPartOf(call: ChatToolCall, place: string): CallPart {
  const { id, type: _type, function: called, ...providerFields } = call;
  const given = called.arguments ?? {};
  return {
    type: 'call',
    callId: id || newCallId(place),
    name: called.name,
    argumentsText: typeof given === 'string' ? given : JSON.stringify(given),
    providerFields,
  };
}

function toolCallOf({ callId, name, argumentsText }: CallPart): ToolCall {
  const reading = readArguments(argumentsText);
  return { callId, name, argumentsText, arguments: reading.ok ? reading.arguments : null };
}

/** Results may come in any order. Where ids are missing or repeated, their order decides. */
function resultsFor(calls: readonly ChatToolCall[], answers: ToolMessage[], at: number) {
  const unused = [...answers];
  const results = calls.map(({ id, function: { name } }): ToolResult => {
    const index = unused.findIndex(({ tool_call_id: own }) => !id || !own || own === id);
    const [answer] = index < 0 ? [] : unused.splice(index, 1);
    if (!answer) {
      throw new InputError(`message ${at + 1} calls ${name}, but no tool message answers that`);
    }
    return { content: partsOf(answer.content), isError: false };
  });
  if (unused.length > 0) {
    throw new InputError(`a tool message after message ${at + 1} answers none of its calls`);
  }
  return results;
}

function replyOf(message: Assistant, answers: ToolMessage[], at: number): HistoryEntry {
  const { role, content, tool_calls: given, ...providerFields } = message;
  const said = partsOf(content);
  const calls = (given ?? []).map((call, index) => callPartOf(call, `${at} ${index}`));
  const common = { text: textOf(said), keptText: textOf(said), notes: [], spans: [] };
  return {
    kind: 'reply',
    message: { role, parts: [...said, ...calls], providerFields },
    decision:
      calls.length > 0
        ? { kind: 'calls', calls: calls.map(toolCallOf), ...common }
        : { kind: 'final', ...common },
    results: resultsFor(given ?? [], answers, at),
  };
}

export interface ChatHistory {
  /** From an opening system message. */
  system: string | undefined;
  history: HistoryEntry[];
}

/** Throws an `InputError` when calls and results do not pair up. */
export function historyOf(messages: readonly ChatMessage[]): ChatHistory {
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
    const role = message.role === 'user' ? 'user' : 'system';
    return { kind: 'user', message: { role, parts: partsOf(message.content) } };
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
