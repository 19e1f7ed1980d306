import type { Decision, Note, ToolCall } from '../trace/decision.ts';
import type { Usage } from '../trace/event.ts';
import type { Message } from '../trace/message.ts';
import type { ToolResult, ToolSignature } from '../trace/tool.ts';
import type { FormatId } from './registry.ts';

/** The conversation so far, in no format's wording. */
export type HistoryEntry =
  | { kind: 'user'; message: Message }
  | {
      kind: 'reply';
      message: Message;
      decision: Decision;
      /** One for each of the decision's calls, in the same order. */
      results: ToolResult[];
    };

export interface Prompt {
  system: string | undefined;
  /** The format's default when undefined. */
  template: string | undefined;
  tools: readonly ToolSignature[];
  history: readonly HistoryEntry[];
}

export interface ModelRequest {
  messages: Message[];
  /** Empty when the tools are described in the messages. */
  tools: readonly ToolSignature[];
}

export interface ModelReply {
  message: Message;
  finishReason: string | null;
  /** Why the reply is incomplete, as a sentence; null when it is whole. */
  cutOff: string | null;
  usage: Usage | null;
  /** What had to be repaired to read the response. The decision carries these on. */
  notes: Note[];
}

/** All that differs between native tool calling, ReAct and structured chat. */
export interface Format<Id extends string = FormatId> {
  id: Id;
  /** Short enough for a row of the trace list. */
  label: string;
  hint: string;
  /** Its column in the table that compares the formats. */
  traits: { definedBy: string; parsedBy: string; failsBy: string; injection: string };
  defaultTemplate: string | null;
  /** The characters that stand for one tool in a request. */
  describeTool(tool: ToolSignature): string;
  /** The message that `render` uses to hand this result to the model. */
  renderResult(call: ToolCall, result: ToolResult): Message;
  /** A reply's text as a model would write it in this format. */
  writeCall(thought: string, name: string, input: unknown): string;
  writeAnswer(thought: string, answer: string): string;
  render(prompt: Prompt): ModelRequest;
  /** Never throws. */
  parse(reply: ModelReply, tools: readonly ToolSignature[]): Decision;
}
