import { expect, test } from 'vitest';
import type { FormatId } from '../../agent/agent.ts';
import type { JsonObject } from '../../json.ts';
import type { Decision } from '../../trace/decision.ts';
import { textMessage } from '../../trace/message.ts';
import type { ToolSignature } from '../../trace/tool.ts';
import type { ModelReply } from '../format.ts';
import { FORMATS } from '../registry.ts';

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

export function call(name: string, values: JsonObject | null): Expectation {
  return { kind: 'calls', calls: [{ name, arguments: values }] };
}

export function answer(text: string): Expectation {
  return { kind: 'final', text };
}

export const OSLO = call('get_weather', { city: 'Oslo' });
export const ERROR: Expectation = { kind: 'error' };

export function marked(text: string, { spans }: Decision): string[][] {
  return spans.map(({ role, start, end }) => [role, text.slice(start, end)]);
}

/** Tests that each text gives its decision, with a note of `code`, or with none when that is null. */
export function checkRows(
  format: FormatId,
  code: string | null,
  rows: readonly (readonly [string, Expectation])[],
): void {
  test.each(rows)('%j', (text, expected) => {
    const decision = FORMATS[format].parse(textReply(text), TOOLS);
    const codes = decision.notes.map((note) => note.code);
    expect(expectationOf(decision)).toEqual(expected);
    if (code === null) expect(decision.notes).toEqual([]);
    else if (expected.kind === 'error') expect(codes).toEqual([code]);
    else expect(codes).toContain(code);
  });
}
