import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { ApproveMode, FormatId } from '../../shared/agent/agent.ts';

interface ComposerState {
  agentPath: string | null;
  prompt: string;
  /** Null leaves the format to the agent. */
  format: FormatId | null;
  approve: ApproveMode;
}

/** Only the agent is remembered across visits, so that "never ask" is never on by surprise. */
export const useComposer = create<ComposerState>()(
  persist((): ComposerState => ({ agentPath: null, prompt: '', format: null, approve: 'safe' }), {
    name: 'loopscope.composer',
    partialize: ({ agentPath }) => ({ agentPath }),
  }),
);

export function chooseAgent(agentPath: string): void {
  useComposer.setState({ agentPath, format: null });
}
