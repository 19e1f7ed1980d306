import type { FormatId } from '../../agent/agent.ts';
import type { JsonObject } from '../../json.ts';
import type { Decision } from '../../trace/decision.ts';
import type { EventDraft } from '../../trace/event.ts';
import { foldTrace } from '../../trace/fold.ts';
import { textMessage, type Message } from '../../trace/message.ts';
import { numbered, RUN_STARTED } from '../../trace/testing/events.ts';
import type { OfferedTool, ToolDefinition } from '../../trace/tool.ts';
import { explainAll } from '../explain.ts';

export interface Use {
  name?: string;
  args?: JsonObject;
  /** Null leaves the call open. */
  result?: string | null;
  requested?: Partial<EventDraft<'tool.requested'>>;
  ended?: Partial<EventDraft<'tool.ended'>>;
}

export function offered(name: string, description = `Does ${name}.`): OfferedTool {
  return { name, description, parameters: { type: 'object' }, sentAs: '', origin: null };
}

export function resultMessage(callId: string, text: string): Message {
  const content = [{ type: 'text' as const, text }];
  return { role: 'tool', parts: [{ type: 'result', callId, content, isError: false }] };
}

export function toolEnded(step: string, callId: string, text: string): EventDraft<'tool.ended'> {
  const result = { content: [{ type: 'text' as const, text }], isError: false };
  const message = resultMessage(callId, text);
  return { type: 'tool.ended', step, status: 'ok', failure: null, result, message };
}

/** A trace as a capture gives it: no times, no origins, and nothing noted by our own loop. */
export class Captured {
  readonly drafts: EventDraft[] = [];
  /** What the next model call will see. Tests tamper with both. */
  history: Message[] = [textMessage('system', 'Be brief.')];
  tools = [offered('get_weather'), offered('search_web')];
  readonly #format: FormatId;
  readonly #counts = new Map<string, number>();
  #lastContext: Message[] = [];

  constructor(format: FormatId = 'tools') {
    this.#format = format;
    this.user('Help me.');
  }

  #nextId(kind: string): string {
    this.#counts.set(kind, (this.#counts.get(kind) ?? 0) + 1);
    return `${kind}-${this.#counts.get(kind)}`;
  }

  #reply(message: Message, decision: Decision, finishReason: string): string {
    const step = this.#nextId('model');
    const context = [...this.history];
    const firstNew = context.findIndex((seen, index) => seen !== this.#lastContext[index]);
    const seenBefore = firstNew < 0 ? context.length : firstNew;
    this.#lastContext = context;
    this.history.push(message);
    this.add(
      { type: 'model.started', step, model: 'm', format: this.#format },
      { type: 'model.context', step, context, tools: this.tools, seenBefore },
      { type: 'model.ended', step, message, decision, finishReason, usage: null },
    );
    return step;
  }

  add(...drafts: EventDraft[]): this {
    this.drafts.push(...drafts);
    return this;
  }

  edit(change: (trace: this) => unknown): this {
    change(this);
    return this;
  }

  user(text: string): this {
    const message = textMessage('user', text);
    this.history.push(message);
    return this.add(RUN_STARTED, { type: 'user.message', step: this.#nextId('user'), message });
  }

  /** One model call that makes these calls. A tool step's id is also its call's. */
  use(...uses: Use[]): this {
    const calls = uses.map(({ name = 'get_weather', args = {} }) => ({
      callId: this.#nextId('tool'),
      name,
      arguments: args,
      argumentsText: JSON.stringify(args),
    }));
    const parts = calls.map(({ callId, name, argumentsText }) => ({
      type: 'call' as const,
      callId,
      name,
      argumentsText,
    }));
    const decision: Decision = {
      kind: 'calls',
      text: '',
      calls,
      notes: [],
      spans: [],
      keptText: '',
    };
    const parent = this.#reply({ role: 'assistant', parts }, decision, 'tool_calls');
    for (const [index, call] of calls.entries()) {
      const known = { step: call.callId, parent, tool: null, violations: [] };
      this.add({ type: 'tool.requested', ...call, ...known, ...uses[index]?.requested });
    }
    for (const [index, { callId }] of calls.entries()) {
      const { result = 'Rain.', ended } = uses[index] ?? {};
      if (result === null) continue;
      this.history.push(resultMessage(callId, result));
      this.add({ ...toolEnded(callId, callId, result), ...ended });
    }
    return this;
  }

  list(reason: EventDraft<'discovery.started'>['reason'], tools: ToolDefinition[]): this {
    const step = this.#nextId('discovery');
    const unknown = { serverInfo: null, changes: null, error: null };
    return this.add(
      { type: 'discovery.started', step, server: 'files', reason },
      { type: 'discovery.ended', step, tools, notes: [], ...unknown },
    );
  }

  end(status: EventDraft<'run.ended'>['status'] = 'ok'): this {
    return this.add({ type: 'run.ended', status, answer: null, problem: null });
  }

  answer(text = 'Done.', finishReason = 'stop'): this {
    const decision: Decision = { kind: 'final', text, keptText: text, notes: [], spans: [] };
    this.#reply(textMessage('assistant', text), decision, finishReason);
    return this.end();
  }

  events() {
    return numbered(this.drafts.map((draft) => ({ ...draft, at: null })));
  }

  findings() {
    const { steps, totals } = foldTrace(this.events());
    return explainAll(steps, totals.runFindings);
  }

  /** Such as `warning? loop tool-3`, where the question mark stands for a guess. */
  verdicts(): string[] {
    return this.findings().map(
      ({ severity, guess, code, step }) => `${severity}${guess ? '?' : ''} ${code} ${step}`,
    );
  }

  /** What each finding highlights. */
  marked(): string[] {
    return this.findings().flatMap(({ evidence }) =>
      evidence.flatMap(({ quote }) => quote?.match ?? []),
    );
  }
}
