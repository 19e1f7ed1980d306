import { clip } from '../text.ts';
import type { Severity } from '../trace/decision.ts';
import type { EventOf } from '../trace/event.ts';
import { textOf, type CallPart, type Message, type Part } from '../trace/message.ts';
import type { Finding } from '../trace/step.ts';
import { quote, type Evidence } from './evidence.ts';
import { fingerprint } from './fingerprint.ts';
import { kind, type Rule } from './rule.ts';
import { slot, type Detector, type Watch } from './watch.ts';

/** These are kept in the trace's totals, which every list loads. */
const MAX_STRAY_RESULTS = 20;

type Call = Pick<CallPart, 'callId' | 'name' | 'argumentsText'>;
type ResultPart = Extract<Part, { type: 'result' }>;

/** A call that waits for its result. */
interface Pending {
  parent: string | null;
  callId: string;
  name: string;
  /** Null while only its model call tells of it. */
  step: string | null;
  /** The step that has been given the finding. */
  flagged?: string;
  /** Its run was cut short, so any result in a later context only stands in for one. */
  wasStopped?: boolean;
}

const pendingCalls = slot<Pending[]>('pending-calls', []);
const strayResults = slot<string[]>('stray-results', []);
const isFromFile = slot<boolean>('from-file', false);
const reportedParts = slot<boolean>('reported-part', false);

const STOPS: Record<EventOf<'run.ended'>['status'], [Severity, string]> = {
  ok: ['error', 'ended'],
  error: ['error', 'failed'],
  interrupted: ['warning', 'was interrupted'],
  cancelled: ['info', 'was stopped'],
};

const noResultFor = (name: string) => `The call of ${clip(name, 80)} has no result`;

function callEvidence(step: string, label: string, { name, argumentsText }: Call): Evidence {
  return { step, label, quote: quote(`${name}(${argumentsText})`) };
}

function isRunning({ step }: Pending, watch: Watch): boolean {
  return step !== null && watch.step(step)?.status === 'running';
}

function clear({ flagged, name }: Pending, watch: Watch): void {
  if (flagged === undefined) return;
  watch.amend(flagged, (findings) => {
    const index = findings.findIndex(({ message }) => message.startsWith(noResultFor(name)));
    return findings.filter((_, place) => place !== index);
  });
}

/** Takes a call off the list, with the finding that it may have had. */
function settle(watch: Watch, isSettled: (call: Pending) => boolean): Pending[] {
  const pending = pendingCalls.get(watch);
  const settled = pending.find(isSettled);
  if (settled) clear(settled, watch);
  return pending.filter((call) => call !== settled);
}

function onRequest({ step, parent, callId, name }: EventOf<'tool.requested'>, watch: Watch): void {
  // A resumed call is asked for again, as a new step.
  const isSame = (call: Pending) =>
    call.parent === parent && call.callId === callId && !isRunning(call, watch);
  pendingCalls.set(watch, [...settle(watch, isSame), { parent, callId, name, step }]);
}

function onResult({ step, result }: EventOf<'tool.ended'>, watch: Watch): void {
  if (watch.step(step))
    return pendingCalls.set(
      watch,
      settle(watch, (call) => call.step === step),
    );
  const strays = strayResults.get(watch);
  if (strays.includes(step) || strays.length >= MAX_STRAY_RESULTS) return;
  strayResults.set(watch, [...strays, step]);
  watch.report({
    code: 'result-without-call',
    severity: 'error',
    message: 'A tool result was recorded, but no call that it answers.',
    step: null,
    evidence: [{ step: null, label: 'Result', quote: quote(textOf(result.content)) }],
  });
}

function onRunEnd({ status }: EventOf<'run.ended'>, watch: Watch): void {
  // A saved request or a training example stops at a call, which proves nothing of the agent.
  const isUntold = status === 'ok' && isFromFile.get(watch);
  const [severity, stopped] = isUntold ? (['info', ''] as const) : STOPS[status];
  const flag = (call: Pending): Pending => {
    const step = call.step ?? call.parent;
    if (call.flagged !== undefined || step === null) return call;
    const wasSent = call.step !== null && watch.earlier(step, 'tool.started') !== undefined;
    const doubt = wasSent ? ' It had been sent, so it may have taken effect.' : '';
    const message = isUntold
      ? `${noResultFor(call.name)} in the imported file.`
      : `${noResultFor(call.name)}: the run ${stopped} first.${doubt}`;
    const request = watch.earlier(step, 'tool.requested');
    const evidence = request ? [callEvidence(step, 'Call', request)] : [];
    watch.report({ code: 'call-without-result', severity, message, step, evidence });
    return { ...call, flagged: step, wasStopped: status !== 'ok' };
  };
  pendingCalls.set(watch, pendingCalls.get(watch).map(flag));
}

interface Placed<Kind extends Part> {
  part: Kind;
  /** Of its message, from 1. */
  number: number;
}

/** Ids can be empty or repeated, so each result answers the earliest call that is still open. */
function unpaired(context: readonly Message[]): Placed<CallPart | ResultPart>[] {
  const open: Placed<CallPart>[] = [];
  const strays: Placed<ResultPart>[] = [];
  for (const [index, { parts }] of context.entries()) {
    for (const part of parts) {
      if (part.type === 'call') open.push({ part, number: index + 1 });
      if (part.type !== 'result') continue;
      let answered = open.findIndex((call) => call.part.callId === part.callId);
      if (answered < 0) answered = open.findIndex((call) => !call.part.callId || !part.callId);
      if (answered < 0) strays.push({ part, number: index + 1 });
      else open.splice(answered, 1);
    }
  }
  return [...open, ...strays];
}

function unpairedFinding(step: string, { part, number }: Placed<CallPart | ResultPart>): Finding {
  const label = `Message ${number}`;
  const id = part.callId ? ` (id ${clip(part.callId, 60)})` : '';
  if (part.type === 'call') {
    const message = `The context holds a call of ${clip(part.name, 80)}${id}, but no result for it.`;
    const evidence = [callEvidence(step, label, part)];
    return { code: 'call-without-result', severity: 'error', message, step, evidence };
  }
  const message = `The context holds a result${id}, but no call that it answers.`;
  const evidence = [{ step, label, quote: quote(textOf(part.content)) }];
  return { code: 'result-without-call', severity: 'error', message, step, evidence };
}

/** With `previous_response_id` the provider holds the calls, and a request has only their results. */
function isContinuation(step: string, context: readonly Message[], watch: Watch): boolean {
  if (context.some(({ role }) => role === 'assistant')) return false;
  return watch.earlier(step, 'model.started')?.endpoint?.api === 'responses';
}

function onContext({ step, context }: EventOf<'model.context'>, watch: Watch): void {
  const pending = pendingCalls.get(watch);
  for (const placed of isContinuation(step, context, watch) ? [] : unpaired(context)) {
    // Every later context holds it too.
    const key = fingerprint(placed.part);
    if (reportedParts.get(watch, key)) continue;
    reportedParts.set(watch, true, key);
    watch.report(unpairedFinding(step, placed));
  }
  if (pending.length === 0) return;
  // From here on, the context tells what became of a call.
  const parts = context.flatMap((message) => message.parts);
  const isShown = ({ callId }: Pending) =>
    parts.some((part) => part.type === 'call' && part.callId === callId);
  for (const call of pending.filter((call) => !call.wasStopped && isShown(call)))
    clear(call, watch);
  pendingCalls.set(
    watch,
    pending.filter((call) => isRunning(call, watch) && !isShown(call)),
  );
}

function onNewReply(step: string, watch: Watch): void {
  const pending = pendingCalls.get(watch);
  for (const call of pending.filter(({ parent }) => parent === step)) clear(call, watch);
  pendingCalls.set(
    watch,
    pending.filter(({ parent }) => parent !== step),
  );
}

const detectUnpaired: Detector = (event, watch) => {
  switch (event.type) {
    case 'model.ended': {
      const { step: parent, decision } = event;
      if (decision.kind !== 'calls') return;
      const asked = decision.calls.map(({ callId, name }) => ({
        parent,
        callId,
        name,
        step: null,
      }));
      return pendingCalls.set(watch, [...pendingCalls.get(watch), ...asked]);
    }
    case 'tool.requested':
      return onRequest(event, watch);
    case 'tool.ended':
      return onResult(event, watch);
    case 'model.context':
      return onContext(event, watch);
    case 'step.changed':
      if (event.change.kind === 'reply') onNewReply(event.step, watch);
      return;
    case 'capture.started':
      return isFromFile.set(watch, event.via === 'file');
    case 'run.ended':
      return onRunEnd(event, watch);
    default:
  }
};

export const unpairedCalls: Rule = {
  detect: detectUnpaired,
  kinds: {
    'call-without-result': kind(
      'Call with no result',
      'If the run was cut short, resume or fork it. Otherwise give every call a result, even a failed one: providers refuse a history that lacks one.',
      'fork',
    ),
    'result-without-call': kind(
      'Result with no call',
      "Keep the model's call in the history, with the id that its result names, and trim the two together.",
      'fork',
    ),
  },
};
