import type { JsonObject } from '../json.ts';
import { clip, plural } from '../text.ts';
import type { Decision } from './decision.ts';
import type { EventOf } from './event.ts';
import { textOf } from './message.ts';
import { plainText } from './plain-text.ts';
import type { ToolResult } from './tool.ts';

export const LABEL_LENGTH = 160;
/** Enough of an answer to fill a label once its Markdown marks are gone. */
const MARKDOWN_LENGTH = LABEL_LENGTH * 8;

/** `get_weather(Tokyo)`: the values alone, since they say more than the names in little room. */
export function callLabel(call: {
  name: string;
  arguments: JsonObject | null;
  argumentsText: string;
}): string {
  const values = call.arguments
    ? Object.values(call.arguments).map((value) =>
        typeof value === 'string' ? value : JSON.stringify(value),
      )
    : [call.argumentsText];
  const shown = values.map((value) => clip(value, 60)).join(', ');
  return `${clip(call.name, 80)}(${clip(shown, 100)})`;
}

export function decisionLabel(decision: Decision): string {
  switch (decision.kind) {
    case 'final': {
      const start = decision.text.trimStart().slice(0, MARKDOWN_LENGTH);
      return clip(plainText(start).trim() || start, LABEL_LENGTH) || 'An empty answer';
    }
    case 'calls':
      return clip(`Calls ${decision.calls.map((call) => call.name).join(', ')}`, LABEL_LENGTH);
    case 'error': {
      const cause = decision.notes.find((note) => note.severity === 'error');
      return clip(cause?.message ?? decision.feedback, LABEL_LENGTH);
    }
  }
}

export function resultLabel({ content }: ToolResult): string {
  const images = content.filter((part) => part.type === 'image').length;
  const pieces = [images > 0 ? plural(images, 'image') : '', clip(textOf(content), LABEL_LENGTH)];
  return pieces.filter(Boolean).join(' · ') || 'An empty result';
}

export function discoveryLabel({ tools, changes, error }: EventOf<'discovery.ended'>): string {
  if (error !== null) return clip(error, LABEL_LENGTH);
  const differences = [
    ...(changes?.added.map((name) => `+${name}`) ?? []),
    ...(changes?.removed.map((name) => `−${name}`) ?? []),
    ...(changes?.changed.map((name) => `${name} changed`) ?? []),
  ];
  return clip([plural(tools.length, 'tool'), ...differences].join(', '), LABEL_LENGTH);
}

export function approvalLabel({ answer, by }: EventOf<'approval.answered'>): string {
  if (by === 'default') return 'Denied: there was no terminal to ask in';
  if (by === 'earlier') return 'Allowed by an earlier "always"';
  return { once: 'Allowed once', always: 'Always allowed', deny: 'Denied' }[answer];
}

export function pauseLabel({ point, name }: EventOf<'pause.started'>): string {
  const subject = name === null ? 'the model call' : clip(name, 80);
  return `Paused ${point.startsWith('before') ? 'before' : 'after'} ${subject}`;
}
