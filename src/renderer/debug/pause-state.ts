import { create } from 'zustand';
import type { ContinueAction } from '../../shared/debug/intervention.ts';
import { messageOf } from '../../shared/errors.ts';
import { call } from '../data/client.ts';
import { useView } from '../state/view.ts';
import { interventionsOf, type Draft } from './draft.ts';

interface PauseState {
  draft: Draft;
  /** Why the run did not go on. */
  refusal: string | null;
  isLeaving: boolean;
}

const UNTOUCHED: PauseState = { draft: [], refusal: null, isLeaving: false };

/** By pause, so that typing outlasts a look at another step or trace. */
const usePauses = create(() => ({ pauses: new Map<string | undefined, PauseState>() }));

const stateOf = (pause: string) => usePauses.getState().pauses.get(pause) ?? UNTOUCHED;

function update(pause: string, fields: Partial<PauseState>): void {
  const pauses = new Map(usePauses.getState().pauses);
  usePauses.setState({ pauses: pauses.set(pause, { ...stateOf(pause), ...fields }) });
}

export function usePauseState(pause: string | undefined): PauseState {
  return usePauses(({ pauses }) => pauses.get(pause) ?? UNTOUCHED);
}

export function setPauseDraft(pause: string, draft: Draft): void {
  update(pause, { draft, refusal: null });
}

export function showPause(pause: string): void {
  useView.setState({ step: pause, playhead: null });
}

/** Goes on with what was typed. A refusal keeps it, and shows the pause with the reason. */
export async function leavePause(id: string, pause: string, action: ContinueAction): Promise<void> {
  const { draft, isLeaving } = stateOf(pause);
  if (isLeaving) return;
  update(pause, { isLeaving: true, refusal: null });
  try {
    await call('runs.continue', { id, step: pause, action, interventions: interventionsOf(draft) });
  } catch (error) {
    update(pause, { isLeaving: false, refusal: messageOf(error) });
    showPause(pause);
  }
}
