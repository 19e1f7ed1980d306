import { useState } from 'react';
import type { ApproveMode, FormatId, ModelSettings } from '../../shared/agent/agent.ts';
import type { UsableAgent } from '../agents/agent-queries.ts';
import type { Draft } from './draft.ts';

/** What is left out stays as it was recorded. */
export interface ForkPlan {
  draft: Draft;
  agent?: UsableAgent;
  model?: ModelSettings;
  format?: FormatId;
  useRecordedResults: boolean;
  approve: ApproveMode;
  paused: boolean;
}

const FIRST_PLAN: ForkPlan = {
  draft: [],
  useRecordedResults: false,
  approve: 'safe',
  paused: false,
};

/** Escape leaves the typing here. Only Cancel and a fork that starts drop it. */
const plans = new Map<string, ForkPlan>();

export function useForkPlan(traceId: string, step: string) {
  const key = `${traceId} ${step}`;
  const [plan, setPlan] = useState(plans.get(key) ?? FIRST_PLAN);
  function change(fields: Partial<ForkPlan>): void {
    const next = { ...(plans.get(key) ?? plan), ...fields };
    plans.set(key, next);
    setPlan(next);
  }
  return { plan, change, drop: () => plans.delete(key) };
}
