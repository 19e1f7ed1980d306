import type { FormatId } from '../agent/agent.ts';
import type { JsonObject } from '../json.ts';
import { clip } from '../text.ts';
import type { EventDraft, EventOf, TraceEvent } from '../trace/event.ts';
import { textMessage, textOf, type Message } from '../trace/message.ts';
import { countShared } from '../trace/recent.ts';
import type { OfferedTool, ToolResult } from '../trace/tool.ts';
import type { BookedCall } from './call-book.ts';
import { Histories } from './histories.ts';
import { readCapturedReply, type CapturedReply } from './read-reply.ts';
import { unfoldScratchpad, withOpening } from './scratchpad.ts';
import { readTextPrompt } from './text-prompt.ts';
import { ToolSteps, type Output, type Place, type Time, type ToolRun } from './tool-steps.ts';

const TITLE_LENGTH = 120;
export const UNKNOWN_MODEL = 'unknown model';

export interface CaptureOptions {
  via: EventOf<'capture.started'>['via'];
  /** For people: the upstream's name, the service's, or the file's format. */
  origin: string;
  agentName?: string | null | undefined;
  emit(event: TraceEvent): void;
  validate?: Output['validate'];
}

export interface ModelCall extends Place {
  context: readonly Message[];
  tools?: readonly OfferedTool[] | undefined;
  model?: string | null | undefined;
  /** Read from the prompt unless given. */
  format?: FormatId | undefined;
  endpoint?: EventOf<'model.started'>['endpoint'];
}

export type Timed<Thing> = Thing & { at?: Time | undefined };

/** What a log may know about the call that gave an assistant message. */
export type MessageFacts = Omit<ModelCall, 'context'> &
  Omit<CapturedReply, 'message'> & { startedAt?: Time | undefined };

interface OpenCall extends Place {
  format: FormatId;
  tools: readonly OfferedTool[];
}

/**
 * Turns what another program's run left behind into events. Tell it of things in the order that
 * they happened; it derives user messages and tool steps from the histories, each once. A time
 * that is left out stays unknown. The same input gives the same events, step ids included.
 */
export class CaptureWriter {
  readonly #options: CaptureOptions;
  readonly #tools: ToolSteps;
  readonly #histories = new Histories();
  readonly #counts = new Map<string, number>();
  readonly #openCalls = new Map<string, OpenCall>();
  readonly #openGroups = new Set<string>();
  /** From a group or tool step to the agent that it belongs to. */
  readonly #threads = new Map<string, string>();
  readonly #logs = new Map<string, { messages: Message[]; turn: BookedCall[] }>();
  /** Each thread's question to a text agent, before any scratchpad was added to it. */
  readonly #openings = new Map<string, string>();
  #lastTools: OfferedTool[] = [];
  #isOpen = false;
  #lastAt: Time = null;
  #answer: string | null = null;
  #failure: string | null = null;
  /** The start of the first user message. */
  title: string | null = null;

  constructor(options: CaptureOptions) {
    this.#options = options;
    this.#tools = new ToolSteps({
      emit: (event, at) => this.emit(event, at),
      newId: (kind) => this.newId(kind),
      validate: options.validate ?? (() => []),
    });
  }

  /** Calls that have no result yet. */
  get waitingCalls(): number {
    return this.#tools.waiting;
  }

  newId(kind: string): string {
    const count = (this.#counts.get(kind) ?? 0) + 1;
    this.#counts.set(kind, count);
    return `${kind}-${count}`;
  }

  /** Any other event, such as `http.request` or `mcp.frame`. After `end`, it reopens the trace. */
  emit(event: EventDraft, at: Time = null): void {
    const { via, origin, agentName = null, emit } = this.#options;
    if (!this.#isOpen) emit({ type: 'capture.started', at, via, origin, agentName });
    this.#isOpen = true;
    if (at !== null) this.#lastAt = Math.max(at, this.#lastAt ?? at);
    emit({ ...event, at });
  }

  /** Writes what is new in a context, ahead of the call that sends it. */
  readContext(call: ModelCall): OpenCall {
    const open = this.#readPrompt(call);
    const { messages, turn } = this.#takeContext(call.context, open);
    this.#absorb(messages, turn, open);
    return open;
  }

  /** For sources that record each call with its whole context. Gives the step's id. */
  beginModelCall(call: ModelCall): string {
    return this.#startCall(call, this.readContext(call));
  }

  endModelCall(step: string, reply: Timed<CapturedReply>): void {
    this.#endCall(step, reply);
  }

  failModelCall(step: string, error: string, at?: Time): void {
    if (!this.#openCalls.delete(step)) return;
    [this.#answer, this.#failure] = [null, error];
    this.emit({ type: 'model.failed', step, error }, at);
  }

  /** For sources that are a list of messages: each assistant message is a model call. */
  message(message: Message, facts: MessageFacts = {}): string | null {
    const log = this.#logOf(facts.group);
    const call = { ...facts, context: [...log.messages], at: facts.startedAt };
    log.messages.push(message);
    if (message.role === 'assistant') {
      const step = this.#startCall(call, this.#readPrompt(call));
      log.turn = this.#endCall(step, { ...facts, message });
      return step;
    }
    const open = { ...this.#readPrompt({ ...facts, context: log.messages }), at: facts.at };
    const turns = open.format === 'tools' ? [message] : unfoldScratchpad([message]);
    this.#absorb(turns, log.turn, open);
    return null;
  }

  /** Changes what later `message` calls see, with no step: for a compaction, or an injected note. */
  editHistory(edit: (history: Message[]) => Message[], group?: string): void {
    const log = this.#logOf(group);
    log.messages = edit(log.messages);
  }

  /** For a source that saw the tool run. It joins the step of the call that asked for it. */
  beginToolRun(run: ToolRun): string {
    const step = this.#tools.begin(run);
    this.#threads.set(step, step);
    return step;
  }

  /** The id that the model gave the call, which the run's own record may lack. */
  callIdOf(step: string): string | undefined {
    return this.#tools.callIdOf(step);
  }

  endToolRun(step: string, result: ToolResult, at?: Time): void {
    this.#tools.end(step, result, at);
  }

  /** A sub-agent, or any other span. Its id is the `group` of what happens inside. */
  openGroup({ name, role, at, group }: Place & { name: string; role: 'agent' | 'span' }): string {
    const step = this.newId('group');
    this.#threads.set(step, role === 'agent' ? step : this.#threadOf(group));
    this.#openGroups.add(step);
    this.emit({ type: 'group.started', step, name, role, ...(group && { group }) }, at);
    return step;
  }

  closeGroup(step: string, { at, error = null }: Timed<{ error?: string | null }> = {}): void {
    if (this.#openGroups.delete(step)) this.emit({ type: 'group.ended', step, error }, at);
  }

  /** Keeps what the source said of a step and no event has room for. The inspector shows it. */
  describe(step: string, attributes: JsonObject): void {
    this.emit({ type: 'step.described', step, attributes });
  }

  /** Closes what is open. The trace failed if its last model call did, or `error` says why. */
  end({ error = this.#failure, at }: Timed<{ error?: string | null }> = {}): void {
    if (!this.#isOpen) return;
    const endAt = at ?? this.#lastAt;
    this.#tools.abandonOpen();
    for (const step of this.#openCalls.keys()) {
      this.emit({ type: 'step.abandoned', step, status: 'interrupted' }, endAt);
    }
    this.#openCalls.clear();
    for (const step of this.#openGroups) this.closeGroup(step);
    const isTold = error === null || error === this.#failure;
    const problem = isTold
      ? null
      : { code: 'run-failed', severity: 'error' as const, message: error };
    const status = error === null ? 'ok' : 'error';
    this.emit({ type: 'run.ended', status, answer: this.#answer, problem }, endAt);
    this.#isOpen = false;
  }

  /** Goes on from a stored trace's events. Deltas, bodies and frames may be left out. */
  recall(events: Iterable<TraceEvent>): void {
    const turns = new Map<string, BookedCall[]>();
    const formats = new Map<string, OpenCall>();
    for (const event of events) {
      const [, kind, count] = /^(\w+)-(\d+)$/.exec('step' in event ? (event.step ?? '') : '') ?? [];
      if (kind) this.#counts.set(kind, Math.max(Number(count), this.#counts.get(kind) ?? 0));
      const call = this.#tools.recall(event);
      if (call?.request.parent) turns.get(call.request.parent)?.push(call);
      if (event.type === 'user.message') this.title ??= titleOf(event.message);
      if (event.type === 'model.started') formats.set(event.step, { ...event, tools: [] });
      const open = 'step' in event && event.step !== null && formats.get(event.step);
      if (event.type === 'model.context' && open) {
        this.#takeContext(event.context, open);
        this.#histories.seenBefore(event.context, this.#threadOf(open.group));
      }
      if (event.type === 'model.ended' && open) {
        const turn: BookedCall[] = [];
        turns.set(event.step, turn);
        this.#addReply(event.message, open.format, turn, event.decision.keptText);
      }
    }
  }

  #logOf(group: string | undefined) {
    const thread = this.#threadOf(group);
    const log = this.#logs.get(thread) ?? { messages: [], turn: [] };
    this.#logs.set(thread, log);
    return log;
  }

  #threadOf(group: string | undefined): string {
    return this.#threads.get(group ?? '') ?? '';
  }

  #readPrompt({ context, tools = [], format, at, group }: ModelCall): OpenCall {
    const text = tools.length === 0 && format !== 'tools' ? readTextPrompt(context) : null;
    return { format: format ?? text?.format ?? 'tools', tools: text?.tools ?? tools, at, group };
  }

  #takeContext(context: readonly Message[], { format, group }: OpenCall) {
    const thread = this.#threadOf(group);
    if (format === 'tools') return this.#histories.take(context, thread);
    const turns = unfoldScratchpad(context);
    const last = turns.at(-1);
    const isFirst = last?.role === 'user' && turns.every(({ role }) => role !== 'assistant');
    if (isFirst) this.#openings.set(thread, textOf(last.parts));
    const opening = this.#openings.get(thread) ?? '';
    return this.#histories.take(withOpening(turns, opening).map(bareTurn), thread);
  }

  #addReply(message: Message, format: FormatId, calls: BookedCall[], keptText = ''): void {
    this.#histories.addReply(format === 'tools' ? message : bareTurn(message), calls);
    if (format === 'tools' || !keptText) return;
    // An agent may send back only the part of a reply that it acted on.
    this.#histories.addReply(bareTurn(textMessage('assistant', keptText)), calls);
  }

  #startCall({ context, model, endpoint }: ModelCall, open: OpenCall): string {
    const step = this.newId('model');
    const { format, tools, at, group } = open;
    const known = { ...(group && { group }), ...(endpoint && { endpoint }) };
    this.emit({ type: 'model.started', step, model: model || UNKNOWN_MODEL, format, ...known }, at);
    const seenBefore = this.#histories.seenBefore(context, this.#threadOf(group));
    // What reads the events tells an unchanged list by its identity.
    const isAsBefore =
      tools.length === this.#lastTools.length &&
      countShared(tools, this.#lastTools) === tools.length;
    if (!isAsBefore) this.#lastTools = [...tools];
    const seen = { context: [...context], tools: this.#lastTools, seenBefore };
    this.emit({ type: 'model.context', step, ...seen }, at);
    this.#openCalls.set(step, open);
    return step;
  }

  #endCall(step: string, reply: Timed<CapturedReply>): BookedCall[] {
    const open = this.#openCalls.get(step);
    if (!open) return [];
    this.#openCalls.delete(step);
    const { message, finishReason = null, usage = null, at } = reply;
    const { decision, calls } = readCapturedReply(reply, open.format, open.tools);
    this.emit({ type: 'model.ended', step, message, decision, finishReason, usage }, at);
    [this.#answer, this.#failure] = [(decision.kind === 'final' && decision.text) || null, null];
    const turn = this.#tools.request(calls, { parent: step, tools: open.tools }, { ...open, at });
    this.#addReply(message, open.format, turn, decision.keptText);
    for (const part of message.parts)
      if (part.type === 'result') this.#tools.answer(part, turn, at);
    return turn;
  }

  /** What follows an unseen reply happened at some time before, which is not known. */
  #absorb(messages: readonly Message[], known: BookedCall[], open: OpenCall): void {
    const lastReplyAt = messages.findLastIndex(({ role }) => role === 'assistant');
    let turn = known;
    for (const [index, message] of messages.entries()) {
      const at = index > lastReplyAt ? open.at : null;
      if (message.role === 'assistant') {
        const { calls } = readCapturedReply({ message }, open.format, open.tools);
        turn = this.#tools.request(calls, { parent: null, tools: open.tools }, { ...open, at });
        this.#addReply(message, open.format, turn);
      }
      for (const part of message.parts.filter((each) => each.type === 'result')) {
        this.#tools.answer(part, turn, turn === known ? at : null);
      }
      if (message.role === 'user' && !this.#tools.observe(message, at)) {
        this.#addUserMessage(message, { ...open, at });
      }
    }
  }

  #addUserMessage(message: Message, { at, group }: Place): void {
    const parts = message.parts.filter((part) => part.type !== 'result');
    if (parts.length === 0) return;
    this.title ??= titleOf({ ...message, parts });
    const step = this.newId('user');
    const said = { step, message: { ...message, parts }, ...(group && { group }) };
    this.emit({ type: 'user.message', ...said }, at);
  }
}

function titleOf({ parts }: Message): string | null {
  return clip(textOf(parts), TITLE_LENGTH) || null;
}

/** A scratchpad writes the first label itself, and drops what follows a stop sequence. */
function bareTurn(message: Message): Message {
  if (message.role !== 'assistant') return message;
  const [text = ''] = textOf(message.parts).split(/\n\s*Observation\b/);
  return textMessage('assistant', text.trim().replace(/^Thought:\s*/, ''));
}
