import type { Note, Span, ToolCall } from '../../trace/decision.ts';
import type { ToolSignature } from '../../trace/tool.ts';
import type { ErrorCode } from '../notes.ts';
import type { Range } from '../values/read-value.ts';
import { findLabels, type Label } from './labels.ts';
import { sliceOf, trimRange } from './ranges.ts';

export type ReadCall = Omit<ToolCall, 'callId'>;

/** What a reply decided. All that follows `end` is dropped. */
export type Outcome =
  | { kind: 'call'; call: ReadCall; end: number }
  | { kind: 'answer'; text: string; end: number };

export class Unreadable extends Error {
  readonly range: Range;
  readonly code: ErrorCode;

  constructor(problem: string, range: Range, code: ErrorCode = 'unparseable-reply') {
    super(problem);
    this.range = range;
    this.code = code;
  }
}

/** One reply in a text format, and what has been made of it so far. */
export class Reading {
  /** The reply, without a leaked stop sequence at its end. */
  readonly text: string;
  /** Where the reply starts, after any reasoning. */
  readonly start: number;
  readonly labels: readonly Label[];
  readonly tools: ReadonlyMap<string, ToolSignature>;
  readonly notes: Note[] = [];
  readonly spans: Span[] = [];

  constructor(text: string, start: number, tools: readonly ToolSignature[]) {
    this.text = text;
    this.start = start;
    this.labels = findLabels(text, start);
    this.tools = new Map(tools.map((tool) => [tool.name, tool]));
  }

  slice(range: Range): string {
    return sliceOf(this.text, range);
  }

  trim(start: number, end = this.text.length): Range {
    return trimRange(this.text, { start, end });
  }

  note(...notes: Note[]): void {
    this.notes.push(...notes);
  }

  mark(role: Span['role'], { start, end }: Range): void {
    const range = this.trim(start, end);
    if (range.end > range.start) this.spans.push({ role, ...range });
  }

  drop(range: Range, why: Note): void {
    this.mark('dropped', range);
    this.note(why);
  }
}
