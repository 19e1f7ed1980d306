import { onceEach } from '../../once-each.ts';
import type { ToolCall } from '../../trace/decision.ts';
import { textMessage, textOf, type Message } from '../../trace/message.ts';
import type { ToolResult } from '../../trace/tool.ts';
import { EMPTY_TURN } from '../error-decision.ts';
import type { Format, HistoryEntry, ModelRequest, Prompt } from '../format.ts';
import { fillTemplate } from '../template.ts';
import { describeTool } from './tool-listing.ts';

export const OBSERVATION_PREFIX = 'Observation: ';

function renderResult(_call: ToolCall, { content }: ToolResult): Message {
  const images = content.filter((part) => part.type === 'image');
  const text = textOf(content) || (images.length > 0 ? '(see the image)' : '(no output)');
  return { role: 'user', parts: [{ type: 'text', text: OBSERVATION_PREFIX + text }, ...images] };
}

function renderEntry(entry: HistoryEntry): Message[] {
  if (entry.kind === 'user') return [entry.message];
  const { decision, results } = entry;
  const turn = textMessage('assistant', decision.keptText.trim() ? decision.keptText : EMPTY_TURN);
  if (decision.kind === 'final') return [turn];
  if (decision.kind === 'error') return [turn, textMessage('user', decision.feedback)];
  const observations = decision.calls.flatMap((call, index) => {
    const result = results[index];
    return result ? [renderResult(call, result)] : [];
  });
  return [turn, ...observations];
}

const messagesOf = onceEach(renderEntry);

function render({ system, tools, history }: Prompt, template: string): ModelRequest {
  const instructions = fillTemplate(template, {
    '{tools}': tools.map(describeTool).join('\n\n') || '(none)',
    '{tool_names}': tools.map((tool) => tool.name).join(', ') || '(none)',
  });
  const opening = [system, instructions].filter(Boolean).join('\n\n');
  const messages = opening ? [textMessage('system', opening)] : [];
  return { messages: [...messages, ...history.flatMap(messagesOf)], tools: [] };
}

export const thoughtLine = (thought: string): string =>
  thought.trim() ? `Thought: ${thought.trim()}\n` : '';

type OwnParts<Id extends string> = Omit<Format<Id>, 'describeTool' | 'renderResult' | 'render'> & {
  defaultTemplate: string;
};

/** A format that lists the tools in the prompt, and hands results back as observations. */
export function textFormat<Id extends string>(own: OwnParts<Id>): Format<Id> {
  return {
    ...own,
    describeTool,
    renderResult,
    render: (prompt) => render(prompt, prompt.template ?? own.defaultTemplate),
  };
}
