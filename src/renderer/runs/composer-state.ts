import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { ApproveMode, FormatId } from '../../shared/agent/agent.ts';
import { navigate, useView } from '../state/view.ts';
import type { Choice } from '../ui/tabs.tsx';

export const APPROVE_CHOICES: Choice<ApproveMode>[] = [
  { value: 'safe', label: 'Ask unless read-only' },
  { value: 'none', label: 'Ask for every call' },
  { value: 'all', label: 'Never ask' },
];

interface ComposerState {
  agentPath: string | null;
  prompt: string;
  /** Null leaves the format to the agent. */
  format: FormatId | null;
  approve: ApproveMode;
  /** Stops before the first model call. */
  paused: boolean;
}

/** Only the agent is remembered across visits, so that "never ask" is never on by surprise. */
export const useComposer = create<ComposerState>()(
  persist(
    (): ComposerState => ({
      agentPath: null,
      prompt: '',
      format: null,
      approve: 'safe',
      paused: false,
    }),
    {
      name: 'loopscope.composer',
      partialize: ({ agentPath }) => ({ agentPath }),
    },
  ),
);

export function chooseAgent(agentPath: string): void {
  useComposer.setState({ agentPath, format: null });
}

/** Goes to the home page, with the agent that the present page shows, if it shows one. */
export function openNewRun(): void {
  const { agent } = useView.getState();
  if (agent !== null) chooseAgent(agent);
  navigate({});
}
