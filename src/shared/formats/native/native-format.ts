import { onceEach } from '../../once-each.ts';
import type { ToolCall } from '../../trace/decision.ts';
import { textMessage, textOf, type Message, type Part } from '../../trace/message.ts';
import type { ToolResult } from '../../trace/tool.ts';
import { clientCalls } from '../../wire/hosted.ts';
import { EMPTY_TURN } from '../error-decision.ts';
import type { Format, HistoryEntry } from '../format.ts';
import { readArguments } from '../values/read-arguments.ts';
import { parseNative } from './parse-native.ts';
import { functionTool } from './tool-definition.ts';

function renderResult({ callId }: ToolCall, { content, isError }: ToolResult): Message {
  return { role: 'tool', parts: [{ type: 'result', callId, content, isError }] };
}

/** Ollama refuses a history in which any call's arguments are not a JSON object. */
function sendableArguments(call: ToolCall): string {
  const reading = readArguments(call.argumentsText);
  const isClean = reading.ok && reading.notes.length === 0;
  return isClean ? call.argumentsText : JSON.stringify(call.arguments ?? {});
}

function assistantTurn(message: Message, calls: readonly ToolCall[]): Message {
  const written = clientCalls(message.parts);
  const parts = message.parts.filter((part) => part.type !== 'call' || !written.includes(part));
  const hasHostedCall = parts.some((part) => part.type === 'call');
  if (calls.length === 0 && !hasHostedCall && textOf(parts).trim() === '') {
    const reasoning = parts.filter((part) => part.type === 'reasoning');
    return { ...message, parts: [...reasoning, { type: 'text', text: EMPTY_TURN }] };
  }
  const callParts = calls.map((call, index): Part => ({
    ...written[index],
    type: 'call',
    callId: call.callId,
    name: call.name,
    argumentsText: sendableArguments(call),
  }));
  return { ...message, parts: [...parts, ...callParts] };
}

function renderEntry(entry: HistoryEntry): Message[] {
  if (entry.kind === 'user') return [entry.message];
  const { message, decision, results } = entry;
  const calls = decision.kind === 'calls' ? decision.calls : [];
  const answers = calls.flatMap((call, index) => {
    const result = results[index];
    return result ? [renderResult(call, result)] : [];
  });
  const feedback = decision.kind === 'error' ? [textMessage('user', decision.feedback)] : [];
  return [assistantTurn(message, calls), ...answers, ...feedback];
}

const messagesOf = onceEach(renderEntry);

export const nativeFormat: Format<'tools'> = {
  id: 'tools',
  label: 'Native tools',
  hint: "Tools go in the API's own field, and calls come back as data.",
  traits: {
    definedBy: "The model's maker, who trained it on a layout that you never see.",
    parsedBy: 'The server, which returns each name and its arguments as fields.',
    failsBy: 'Arguments that break the schema, or a call written as plain text.',
    injection: 'Lowest. A result has a role of its own, though its words can still sway the model.',
  },
  defaultTemplate: null,
  describeTool: (tool) => JSON.stringify(functionTool(tool)),
  renderResult,
  // The call itself is a part of the message, beside the text.
  writeCall: (thought) => thought,
  writeAnswer: (_thought, answer) => answer,
  render: ({ system, tools, history }) => ({
    messages: [...(system ? [textMessage('system', system)] : []), ...history.flatMap(messagesOf)],
    tools,
  }),
  parse: parseNative,
};
