import type { Note } from '../trace/decision.ts';
import type { EventOf } from '../trace/event.ts';
import type { Evidence } from './evidence.ts';
import { lastCall, MAIN_THREAD } from './between-calls.ts';
import { NOTE_KINDS } from './note-kinds.ts';
import type { Rule } from './rule.ts';
import { slot, type Detector, type Watch } from './watch.ts';

/** The latest error that ended a model call or a discovery in this run. */
const lastFailure = slot<string | null>('last-failure', null);

function reportFailure(watch: Watch, step: string, code: string, message: string): void {
  lastFailure.set(watch, message);
  watch.report({ code, severity: 'error', message, step });
}

function reportProblem(problem: Note, watch: Watch): void {
  // A failed step is usually the run's problem too, and is reported once.
  const failure = lastFailure.get(watch);
  if (failure !== null && problem.message.includes(failure)) return;
  const step = problem.code === 'step-limit' ? lastCall.get(watch, MAIN_THREAD)?.step : undefined;
  const evidence: Evidence[] = step ? [{ step, label: 'The last model call', quote: null }] : [];
  watch.report({ ...problem, step: null, evidence });
}

function retryNote({ attempt, reason }: EventOf<'step.retried'>): Note {
  const message = `Attempt ${attempt} failed and was retried: ${reason}`;
  return { code: 'retried', severity: 'info', message };
}

/** What the source of the trace already knew to be wrong. */
const detectNotes: Detector = (event, watch) => {
  const pass = (step: string, notes: readonly Note[]) =>
    watch.report(...notes.map((note) => ({ ...note, step })));
  switch (event.type) {
    case 'step.noted':
      return pass(event.step, event.notes);
    case 'step.retried':
      return pass(event.step, [retryNote(event)]);
    case 'model.failed':
      return reportFailure(watch, event.step, 'model-error', event.error);
    case 'discovery.ended':
      pass(event.step, event.notes);
      if (event.error !== null) reportFailure(watch, event.step, 'server-error', event.error);
      return;
    case 'run.ended':
      if (event.problem) reportProblem(event.problem, watch);
      return lastFailure.set(watch, null);
    default:
  }
};

export const notes: Rule = { detect: detectNotes, kinds: NOTE_KINDS };
