import { modelLabel, AGENT_DEFAULTS } from '../agent/agent.ts';
import { answerLabel, questionLabel } from '../asks/labels.ts';
import { memoryLedger } from '../findings/memory-ledger.ts';
import type { Ledger } from '../findings/watch.ts';
import { clip } from '../text.ts';
import { stepIdOf, type EventOf, type Recorded, type TraceEvent } from './event.ts';
import { foldFindings } from './findings.ts';
import {
  approvalLabel,
  callLabel,
  decisionLabel,
  discoveryLabel,
  LABEL_LENGTH,
  pauseLabel,
  resultLabel,
} from './labels.ts';
import { textOf } from './message.ts';
import { summariseChange } from './step-change.ts';
import { isOpen, type Step } from './step.ts';
import { isLive, type TraceTotals } from './summary.ts';
import { withTapped } from './tapped.ts';

const MAX_PROGRESS_MARKS = 100;

type Opening = Pick<Step, 'kind' | 'name' | 'label'> & Partial<Step>;

function openingOf(event: TraceEvent): Opening | null {
  switch (event.type) {
    case 'user.message': {
      const label = clip(textOf(event.message.parts), LABEL_LENGTH);
      return { kind: 'user', name: '', label, status: 'ok', endedAt: event.at };
    }
    case 'discovery.started': {
      const verb = { connect: 'Connect to', 'list-changed': 'Relist', reconnect: 'Reconnect to' };
      const label = `${verb[event.reason]} ${event.server}`;
      return { kind: 'discovery', name: event.server, label };
    }
    case 'group.started':
      return {
        kind: 'group',
        name: event.name,
        label: clip(event.name, LABEL_LENGTH),
        role: event.role,
      };
    case 'model.started':
      return { kind: 'model', name: event.model, label: event.model };
    case 'tool.requested':
      return { kind: 'tool', name: event.name, label: callLabel(event), parent: event.parent };
    case 'approval.requested': {
      const { name, parent } = event;
      return { kind: 'approval', name, label: `Allow ${name}?`, parent, status: 'waiting' };
    }
    case 'question.asked': {
      const { name, parent, question } = event;
      const label = questionLabel(event);
      return { kind: 'approval', asks: question.kind, name, label, parent, status: 'waiting' };
    }
    case 'pause.started': {
      const { name, parent } = event;
      return {
        kind: 'pause',
        name: name ?? '',
        label: pauseLabel(event),
        parent,
        status: 'waiting',
      };
    }
    default:
      return null;
  }
}

function groupOf(event: TraceEvent): Pick<Step, 'group'> {
  return 'group' in event && event.group !== undefined ? { group: event.group } : {};
}

function withProgress(marks: Step['progress'], event: EventOf<'tool.progress'>): Step['progress'] {
  const kept = marks.length < MAX_PROGRESS_MARKS ? marks : marks.filter((_, i) => i % 2 === 0);
  const fraction = event.total ? Math.min(1, Math.max(0, event.progress / event.total)) : null;
  return [...kept, { at: event.at, fraction, text: event.text && clip(event.text, LABEL_LENGTH) }];
}

function changesOf(step: Step, event: TraceEvent): Partial<Step> {
  const end = (status: Step['status'], outcome: string | null) => ({
    status,
    outcome,
    endedAt: step.tap?.endedAt ?? event.at,
  });
  switch (event.type) {
    case 'discovery.ended':
      return end(event.error === null ? 'ok' : 'error', discoveryLabel(event));
    case 'group.ended':
      return event.error === null ? end('ok', null) : end('error', clip(event.error, LABEL_LENGTH));
    case 'model.delta':
    case 'tool.started':
      return { activeAt: step.activeAt ?? event.at, ...groupOf(event) };
    case 'model.ended': {
      const { decision, usage } = event;
      const status = decision.kind === 'error' ? 'error' : 'ok';
      return { ...end(status, decisionLabel(decision)), decision: decision.kind, usage };
    }
    case 'model.failed':
      return end('error', clip(event.error, LABEL_LENGTH));
    case 'tool.progress':
      return { progress: withProgress(step.progress, event) };
    case 'tool.ended':
      return {
        ...end(event.status, resultLabel(event.result)),
        ...(event.source && { source: event.source }),
      };
    case 'pause.ended':
      return end('ok', event.action === 'continue' ? 'Continued' : 'Stepped');
    case 'approval.answered':
      return end(event.answer === 'deny' ? 'denied' : 'ok', approvalLabel(event));
    case 'question.answered': {
      const status = ({ accept: 'ok', decline: 'denied', cancel: 'cancelled' } as const)[
        event.action
      ];
      return end(status, answerLabel(event));
    }
    case 'step.retried': {
      const retry = {
        at: event.at,
        reason: clip(event.reason, LABEL_LENGTH),
        waitMs: event.waitMs,
      };
      // The first token that counts is that of the attempt which is kept.
      const activeAt = step.kind === 'model' ? null : step.activeAt;
      return { retries: [...step.retries, retry], activeAt };
    }
    case 'step.abandoned':
      return end(event.status, null);
    default:
      return {};
  }
}

/** A step opens once and ends once, so an event that comes twice changes nothing more. */
export function foldStep(step: Step | undefined, event: Recorded): Step | undefined {
  if (step && event.type === 'step.changed') {
    const changes = [...(step.changes ?? []), summariseChange(step, event)];
    return { ...step, changes, lastSeq: event.seq };
  }
  if (step && event.type === 'tool.tapped')
    return { ...withTapped(step, event), lastSeq: event.seq };
  if (step) {
    const isTapped = step.tap !== undefined && event.type === 'tool.progress';
    if (!isOpen(step) && !isTapped) return { ...step, lastSeq: event.seq };
    return { ...step, ...changesOf(step, event), lastSeq: event.seq };
  }
  const id = stepIdOf(event);
  const opening = openingOf(event);
  if (id === null || opening === null) return undefined;
  return {
    id,
    parent: null,
    firstSeq: event.seq,
    lastSeq: event.seq,
    status: 'running',
    outcome: null,
    decision: null,
    startedAt: event.at,
    activeAt: null,
    endedAt: null,
    usage: null,
    retries: [],
    progress: [],
    findings: [],
    ...opening,
    ...groupOf(event),
  };
}

export const EMPTY_TOTALS: TraceTotals = {
  status: 'running',
  problem: null,
  agentName: null,
  model: null,
  format: null,
  startedAt: null,
  endedAt: null,
  durationMs: 0,
  lastSeq: 0,
  steps: 0,
  modelCalls: 0,
  toolCalls: 0,
  openApprovals: 0,
  tokens: null,
  tokensEstimated: false,
  errors: 0,
  warnings: 0,
  findingCounts: [],
  runFindings: [],
};

function tally(totals: TraceTotals, step: Step | undefined, sign: 1 | -1): void {
  if (!step) return;
  totals.steps += sign;
  if (step.kind === 'model') totals.modelCalls += sign;
  if (step.kind === 'tool') totals.toolCalls += sign;
  if (step.status === 'waiting') totals.openApprovals += sign;
  if (step.usage) {
    totals.tokens =
      (totals.tokens ?? 0) + sign * (step.usage.inputTokens + step.usage.outputTokens);
    totals.tokensEstimated ||= step.usage.estimated === true;
  }
}

/** `before` and `after` are the event's step, as `foldStep` took and gave it. */
function foldTotals(
  previous: TraceTotals,
  event: Recorded,
  before: Step | undefined,
  after: Step | undefined,
): TraceTotals {
  const totals = { ...previous, lastSeq: event.seq };
  tally(totals, before, -1);
  tally(totals, after, 1);

  if (event.type === 'trace.forked') {
    totals.fork = { parent: event.parent, step: event.from, lastSeq: event.seq + event.inherited };
  }
  if (event.type === 'run.started' && event.cause !== 'change') {
    totals.status = 'running';
    totals.problem = null;
    totals.agentName = event.agent.name ?? null;
    totals.model = modelLabel(event.agent.model);
    totals.format = event.agent.format ?? AGENT_DEFAULTS.format;
    totals.endedAt = event.at;
  }
  if (event.type === 'capture.started') {
    totals.status = 'running';
    totals.problem = null;
    totals.agentName = event.agentName;
    totals.capture = { via: event.via, origin: event.origin };
  }
  if (event.type === 'model.started' && totals.capture) {
    totals.model ??= event.model;
    totals.format ??= event.format;
  }
  // A server can still talk between runs, which takes none of the run's time.
  if (!isLive(totals)) return totals;

  if (event.at !== null) {
    totals.startedAt ??= event.at;
    totals.durationMs += Math.max(0, event.at - (totals.endedAt ?? event.at));
    totals.endedAt = Math.max(event.at, totals.endedAt ?? event.at);
  }
  if (event.type === 'run.ended') {
    totals.status = event.status;
    totals.problem = event.problem && { ...event.problem, step: null };
  } else {
    totals.status = totals.openApprovals > 0 ? 'paused' : 'running';
  }
  return totals;
}

/** False for an event that came twice, or whose step never began. A stray result is news too. */
function isNews(event: Recorded, totals: TraceTotals, before: Step | undefined): boolean {
  if (event.type === 'run.ended') return isLive(totals);
  if (event.type === 'step.changed' || stepIdOf(event) === null) return true;
  // A grade is given when the step is over.
  if (event.type === 'step.noted' && before && !isOpen(before)) {
    return event.notes.some((note) => before.findings.every((f) => f.message !== note.message));
  }
  const opens = openingOf(event) !== null;
  return before ? isOpen(before) && !opens : opens || event.type === 'tool.ended';
}

const callKey = ({ parent, callId }: EventOf<'tool.requested'>) =>
  JSON.stringify(['abandoned-call', parent, callId]);

/** A resumed run takes an unanswered call up again, in a new step. It is still one call. */
function countOnce(ledger: Ledger, totals: TraceTotals, event: Recorded): TraceTotals {
  if (event.type === 'step.abandoned') {
    const request = ledger.earlier(event.step, 'tool.requested');
    if (request?.parent && request.callId) ledger.remember(callKey(request), true);
  }
  if (event.type !== 'tool.requested' || !ledger.recall(callKey(event))) return totals;
  ledger.remember(callKey(event), false);
  return { ...totals, toolCalls: totals.toolCalls - 1 };
}

/** Brings the ledger's steps and the totals up to date with one event. The store does the same. */
export function foldEvent(ledger: Ledger, previous: TraceTotals, event: Recorded): TraceTotals {
  const id = stepIdOf(event);
  const before = id === null ? undefined : ledger.step(id);
  const after = foldStep(before, event);
  if (after) ledger.saveStep(after);
  const totals = foldTotals(previous, event, before, after);
  if (!isNews(event, previous, before)) return totals;
  return foldFindings(ledger, countOnce(ledger, totals, event), event);
}

export function foldTrace(events: Iterable<Recorded>): { steps: Step[]; totals: TraceTotals } {
  const ledger = memoryLedger();
  let totals = EMPTY_TOTALS;
  for (const event of events) {
    ledger.add(event);
    totals = foldEvent(ledger, totals, event);
  }
  return { steps: ledger.steps(), totals };
}
