import { useEffect, useState } from 'react';
import type { FrozenCall } from '../../shared/experiment/plan.ts';
import { findToolKey } from '../../shared/experiment/tool-keys.ts';
import { useView } from '../state/view.ts';
import { draftOfPlan, newDraft, type Draft } from './draft.ts';
import { useTrialStart } from './open-trial.ts';

export interface DraftProps {
  frozen: FrozenCall;
  draft: Draft;
  change: (fields: Partial<Draft>) => void;
}

/** Another file can bring the same ids, so an acceptance is kept for its address and key alone. */
function storageKey({ traceId, step, needsConsent, arm: { model } }: FrozenCall): string {
  const reach = needsConsent ? [model.baseUrl, model.apiKeyEnv] : [];
  return `loopscope.trial ${JSON.stringify([traceId, step, ...reach])}`;
}

function keptDraft(frozen: FrozenCall): Draft | null {
  // JSON turns the NaN of a half-typed number into null. That field goes back to its default.
  return JSON.parse(sessionStorage.getItem(storageKey(frozen)) ?? 'null', (key, value: unknown) =>
    value === null && ['samples', 'concurrency', 'temperature'].includes(key) ? undefined : value,
  );
}

function openingDraft(frozen: FrozenCall): Draft {
  const { start } = useTrialStart.getState();
  const own = start?.traceId === frozen.traceId && start.step === frozen.step ? start : null;
  if (own?.plan) return draftOfPlan(frozen, own.plan);
  const draft = own?.edits ? newDraft(frozen, own.edits) : (keptDraft(frozen) ?? newDraft(frozen));
  if (draft.expect !== undefined) return draft;
  // Whoever edits a tool that was passed over wants it chosen.
  const tool = findToolKey(useView.getState().tool ?? '', frozen.tools, [frozen.arm.edits]);
  return tool === frozen.recordedChoice ? draft : { ...draft, expect: tool };
}

/** Each model call's set-up lasts as long as the tab, through reloads and visits elsewhere. */
export function useDraft(frozen: FrozenCall): DraftProps {
  const [draft, setDraft] = useState(() => openingDraft(frozen));
  const key = storageKey(frozen);
  useEffect(() => useTrialStart.setState({ start: null }), []);
  useEffect(() => {
    try {
      sessionStorage.setItem(key, JSON.stringify(draft));
    } catch {
      // Too large to keep. An older draft must not come back in its place.
      sessionStorage.removeItem(key);
    }
  }, [key, draft]);
  return { frozen, draft, change: (fields) => setDraft((last) => ({ ...last, ...fields })) };
}
