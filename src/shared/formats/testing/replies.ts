import type { JsonObject } from '../../json.ts';
import type { Decision } from '../../trace/decision.ts';
import { textMessage } from '../../trace/message.ts';
import type { ToolSignature } from '../../trace/tool.ts';
import type { ModelReply } from '../format.ts';

export function toolOf(
  name: string,
  types: Record<string, string>,
  required: string[],
  description = '',
): ToolSignature {
  const properties = Object.fromEntries(
    Object.entries(types).map(([key, type]) => [key, { type }]),
  );
  return { name, description, parameters: { type: 'object', properties, required } };
}

export const TOOLS = [
  toolOf('get_weather', { city: 'string', units: 'string' }, ['city'], 'Get weather'),
  toolOf('search_web', { query: 'string' }, ['query'], 'Search the web'),
  toolOf('calculator', { expression: 'string' }, ['expression'], 'Work out a sum'),
  toolOf('get_time', {}, []),
  toolOf('add', { a: 'number', b: 'number' }, ['a', 'b']),
  toolOf('wait', { seconds: 'number' }, ['seconds']),
];

export function textReply(text: string, cutOff: string | null = null): ModelReply {
  const finishReason = cutOff === null ? 'stop' : 'length';
  return { message: textMessage('assistant', text), finishReason, cutOff, usage: null, notes: [] };
}

/** A decision in the shape of a case file's `expect`. */
export type Expectation =
  | { kind: 'calls'; calls: { name: string; arguments: JsonObject | null }[] }
  | { kind: 'final'; text: string }
  | { kind: 'error' };

export function expectationOf(decision: Decision): Expectation {
  if (decision.kind === 'error') return { kind: 'error' };
  if (decision.kind === 'final') return { kind: 'final', text: decision.text };
  return {
    kind: 'calls',
    calls: decision.calls.map((call) => ({ name: call.name, arguments: call.arguments })),
  };
}

export function warns({ notes }: Decision): boolean {
  return notes.some((note) => note.severity === 'warning');
}

export function parseLines<Case>(lines: string): Case[] {
  return lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
