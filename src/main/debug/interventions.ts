import { randomUUID } from 'node:crypto';
import { AGENT_DEFAULTS, type Agent } from '../../shared/agent/agent.ts';
import type { EditableState, Intervention } from '../../shared/debug/intervention.ts';
import { InputError } from '../../shared/errors.ts';
import { newCallId } from '../../shared/formats/call-id.ts';
import { FORMATS } from '../../shared/formats/registry.ts';
import { formatDuration } from '../../shared/text.ts';
import type { Change } from '../../shared/trace/change.ts';
import type { EventDraft } from '../../shared/trace/event.ts';
import { textMessage, textOf, type Part } from '../../shared/trace/message.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import type { CallState, Conversation, ReplyTurn } from '../agent/conversation.ts';
import { errorResult } from '../tools/tool-result.ts';

type Of<Kind extends Intervention['kind']> = Extract<Intervention, { kind: Kind }>;

const isBlank = (text: string) => text.trim() === '';

function requireCall(conversation: Conversation, step: string): CallState {
  const call = conversation.callAt(step);
  if (!call) throw new InputError('That step is not a tool call of this conversation.');
  return call;
}

function messageChange(conversation: Conversation, { step, text }: Of<'message'>): Change {
  const turn = conversation.turns.find((candidate) => candidate.step === step);
  if (turn?.kind !== 'user') throw new InputError("That step is not a user's message.");
  if (isBlank(text)) throw new InputError('A message cannot be empty.');
  return { kind: 'message', message: textMessage('user', text) };
}

function replyParts(turn: ReplyTurn, { text, calls }: Of<'reply'>): Part[] {
  const earlier = turn.message.parts.filter((part) => part.type === 'call');
  const taken = new Set(turn.calls.map(({ call }) => call.callId));
  const written = (turn.format === 'tools' ? calls : []).map((call, index): Part => {
    const callId = turn.calls[index]?.call.callId ?? newCallId(`${turn.step} ${index}`, taken);
    taken.add(callId);
    return { ...earlier[index], type: 'call', callId, ...call };
  });
  const reasoning = turn.message.parts.filter((part) => part.type === 'reasoning');
  return [...reasoning, ...(text ? [{ type: 'text', text } as const] : []), ...written];
}

function replyChange(conversation: Conversation, reply: Of<'reply'>): Change {
  const turn = conversation.turns.find((candidate) => candidate.step === reply.step);
  if (turn?.kind !== 'reply') throw new InputError('That step is not a reply of the model.');
  const message = { ...turn.message, parts: replyParts(turn, reply) };
  const decision = FORMATS[turn.format].parse(
    { message, finishReason: null, cutOff: null, usage: null, notes: [] },
    conversation.lastTools,
  );
  const isPast = turn !== conversation.lastReply || turn.calls.some(({ step }) => step !== null);
  const callsOf = ({ decision: read }: Pick<ReplyTurn, 'decision'>) =>
    JSON.stringify(read.kind === 'calls' ? read.calls.map((c) => [c.name, c.arguments]) : []);
  if (isPast && callsOf({ decision }) !== callsOf(turn)) {
    throw new InputError(
      'The loop has acted on that reply, so only its words can change. Fork at it to change its calls.',
    );
  }
  return { kind: 'reply', message, decision };
}

function changeOf(
  conversation: Conversation,
  given: Of<'message' | 'reply' | 'arguments' | 'result' | 'timeout'>,
): Change {
  if (given.kind === 'message') return messageChange(conversation, given);
  if (given.kind === 'reply') return replyChange(conversation, given);
  const { result, call } = requireCall(conversation, given.step);
  if (given.kind === 'arguments') {
    if (result) throw new InputError('That call has ended. Fork at it to run it again.');
    return { kind: 'arguments', arguments: given.arguments };
  }
  if (given.kind === 'result') {
    const { text, isError } = given;
    const content = [{ type: 'text', text } as const];
    return { kind: 'result', result: { content, isError }, failure: isError ? 'tool-error' : null };
  }
  const seconds =
    conversation.run?.agent.timeouts?.toolSeconds ?? AGENT_DEFAULTS.toolTimeoutSeconds;
  const text = `${call.name} gave no answer and no progress for ${formatDuration(seconds * 1000)}, so the call was cancelled.`;
  return { kind: 'result', result: errorResult(text), failure: 'timeout' };
}

/** The settings that these interventions change. */
export function changedSettings(given: readonly Intervention[]): Pick<Agent, 'system' | 'edits'> {
  const system = given.findLast((each) => each.kind === 'system');
  const edits = given.findLast((each) => each.kind === 'edits');
  return { ...(system && { system: system.text }), ...(edits && { edits: edits.edits }) };
}

/** The events for all but the settings. Throws an `InputError` if one cannot be made here. */
export function changeEvents(
  conversation: Conversation,
  interventions: readonly Intervention[],
  isBeforeModel: boolean,
): EventDraft[] {
  return interventions.flatMap((given): EventDraft[] => {
    if (given.kind === 'system' || given.kind === 'edits') return [];
    if (given.kind !== 'add-message') {
      return [{ type: 'step.changed', step: given.step, change: changeOf(conversation, given) }];
    }
    if (!isBeforeModel) throw new InputError('A message can be added only before a model call.');
    if (isBlank(given.text)) throw new InputError('A message cannot be empty.');
    const step = randomUUID();
    const message = textMessage('user', given.text);
    return [
      { type: 'user.message', step, message },
      { type: 'step.changed', step, change: { kind: 'message', message } },
    ];
  });
}

function editableCall({ call, step, result, arguments: edited }: CallState) {
  return {
    step,
    name: call.name,
    argumentsText: call.argumentsText,
    arguments: edited ?? call.arguments,
    result: result && {
      text: textOf(result.content),
      isError: result.isError,
      images: result.content.filter((part) => part.type === 'image').length,
    },
  };
}

export function editableState({ run, turns }: Conversation, tools: ServerTool[]): EditableState {
  if (!run) throw new InputError('The trace has no run to go on from.');
  return {
    agent: run.agent,
    tools,
    turns: turns.map((turn) => {
      const said = { step: turn.step, text: textOf(turn.message.parts) };
      if (turn.kind === 'user') return { kind: 'user', ...said };
      const hasNativeCalls = turn.format === 'tools';
      return { kind: 'reply', ...said, hasNativeCalls, calls: turn.calls.map(editableCall) };
    }),
  };
}
