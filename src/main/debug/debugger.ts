import { randomUUID } from 'node:crypto';
import { needsFindings, reasonToBreak } from '../../shared/debug/breakpoint.ts';
import type { ContinueAction, Intervention } from '../../shared/debug/intervention.ts';
import { InputError } from '../../shared/errors.ts';
import { takeTurns } from '../../shared/in-turn.ts';
import type { EventDraft } from '../../shared/trace/event.ts';
import type { Conversation } from '../agent/conversation.ts';
import type { EventSink, Stop, Stops } from '../agent/ports.ts';
import type { Store } from '../store/store.ts';
import { changedSettings, changeEvents } from './interventions.ts';

interface Pause extends Stop {
  id: string;
  conversation: Conversation;
  release(): void;
}

/** Holds one run at its breakpoints, and lets the user change it there. */
export class Debugger {
  readonly #store: Store;
  readonly #traceId: string;
  readonly #sink: EventSink;
  /** Parallel calls wait behind a pause, so that all of the run stands still. */
  readonly #inTurn = takeTurns();
  #asked: ContinueAction | 'pause' = 'continue';
  #pause: Pause | null = null;

  constructor(store: Store, traceId: string, sink: EventSink) {
    this.#store = store;
    this.#traceId = traceId;
    this.#sink = sink;
  }

  stopsFor(conversation: Conversation): Stops {
    let interrupted = conversation.openPause;
    return (stop, signal) =>
      this.#inTurn(async () => {
        const call = stop.step === null ? undefined : conversation.callAt(stop.step);
        const wasHere =
          interrupted?.point === stop.point && interrupted.callId === (call?.call.callId ?? null);
        if (wasHere) interrupted = null;
        // On the way back to an interrupted pause, the stops before it have been seen already.
        if (interrupted && stop.point === 'before-tool' && interrupted.point === stop.point) return;
        const reason = wasHere
          ? 'It was paused here when it stopped'
          : await this.#reasonToPause(conversation, stop);
        signal.throwIfAborted();
        if (reason !== null) await this.#hold(conversation, stop, reason, signal);
      });
  }

  pause(): void {
    this.#asked = 'pause';
  }

  continue(pauseStep: string, action: ContinueAction, given: readonly Intervention[]): void {
    const pause = this.#pause;
    if (pause?.id !== pauseStep) throw new InputError('The run is no longer paused there.');
    const { conversation, point } = pause;
    for (const each of given) {
      const call = 'step' in each ? conversation.callAt(each.step) : undefined;
      const isThisCall = 'step' in each && each.step === pause.step;
      if (call && !call.result && !isThisCall) {
        throw new InputError(
          'Only the call that the run is paused at can be changed before it ends.',
        );
      }
    }
    const events = [
      ...changeEvents(conversation, given, point === 'before-model'),
      ...settingsEvents(pause, given),
    ];
    for (const event of events) this.#sink.record(event);
    this.#sink.record({ type: 'pause.ended', step: pause.id, action });
    this.#asked = action;
    this.#pause = null;
    pause.release();
  }

  async #reasonToPause(conversation: Conversation, { point, step }: Stop): Promise<string | null> {
    const breakpoints = await this.#store.breakpoints();
    const state = step === null ? undefined : conversation.callAt(step);
    const hasEnded = step !== null && point.startsWith('after');
    const reason = reasonToBreak(breakpoints, {
      point,
      call: state
        ? {
            ...state.call,
            names: [state.call.name, state.tool?.origin?.definition.name ?? state.call.name],
            arguments: state.arguments ?? state.call.arguments,
          }
        : null,
      findings: hasEnded && needsFindings(breakpoints) ? await this.#findingsOf(step) : [],
    });
    if (reason !== null || this.#asked === 'continue') return reason;
    if (this.#asked === 'pause') return 'You paused it';
    return this.#asked === 'step' || point === 'before-model' ? 'You stepped here' : null;
  }

  async #findingsOf(step: string) {
    await this.#sink.committed();
    return (await this.#store.step(this.#traceId, step))?.findings ?? [];
  }

  async #hold(conversation: Conversation, stop: Stop, reason: string, signal: AbortSignal) {
    const { point, step: parent } = stop;
    const id = randomUUID();
    const name = (parent !== null && conversation.callAt(parent)?.call.name) || null;
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const onAbort = () => reject(signal.reason);
    signal.addEventListener('abort', onAbort);
    this.#pause = { ...stop, id, conversation, release: resolve };
    this.#sink.record({ type: 'pause.started', step: id, parent, point, name, reason });
    try {
      await Promise.all([this.#sink.committed(), promise]);
    } finally {
      this.#pause = null;
      signal.removeEventListener('abort', onAbort);
    }
  }
}

function settingsEvents({ id, conversation: { run } }: Pause, given: readonly Intervention[]) {
  const settings = changedSettings(given);
  const fields = Object.keys(settings);
  if (!run || fields.length === 0) return [];
  return [
    { ...run, cause: 'change', agent: { ...run.agent, ...settings } },
    { type: 'step.changed', step: id, change: { kind: 'settings', fields } },
  ] satisfies EventDraft[];
}
