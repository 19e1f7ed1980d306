import type { PresentAgent } from '../replay/present-agent.ts';
import { readRecording } from '../replay/read-recording.ts';
import { replay } from '../replay/replay.ts';
import type { AnalysisServices } from './analyses.ts';

export interface ReplayRequest {
  id: string;
  present: PresentAgent | null;
}

export function replayHandlers({ store }: AnalysisServices) {
  return {
    'traces.replay': async ({ id, present }: ReplayRequest) =>
      (await replay(await readRecording(store, id), present)).result,
  };
}
