import type { PresentAgent } from '../replay/present-agent.ts';
import { REPLAY_EVENT_TYPES } from '../replay/recorded-run.ts';
import { replay } from '../replay/replay.ts';
import type { AnalysisServices } from './analyses.ts';

export interface ReplayRequest {
  id: string;
  present: PresentAgent | null;
}

export function replayHandlers({ store }: AnalysisServices) {
  return {
    'traces.replay': async ({ id, present }: ReplayRequest) =>
      (await replay(await store.sharedEvents(id, REPLAY_EVENT_TYPES), present)).result,
  };
}
