import { create } from 'zustand';
import type { Edits } from '../../shared/agent/agent.ts';
import type { Plan } from '../../shared/experiment/plan.ts';
import { navigate } from '../state/view.ts';

export interface TrialStart {
  traceId: string;
  /** The model call to freeze. */
  step: string;
  /** Laid over the edits that the call was made with. */
  edits?: Edits | undefined;
  /** The tool to open in the editor, by the key that an edit of it has. */
  tool?: string | undefined;
  /** A stored trial of this call, to set up again. It replaces `edits`. */
  plan?: Plan;
}

/** Edits are too long for the address, so they are handed over here. */
export const useTrialStart = create<{ start: TrialStart | null }>(() => ({ start: null }));

export function openTrial(start: TrialStart): void {
  useTrialStart.setState({ start });
  navigate({ page: 'trials', trace: start.traceId, step: start.step, tool: start.tool ?? null });
}
