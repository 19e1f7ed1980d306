import { QueryClient, type QueryKey } from '@tanstack/react-query';
import { showError } from '../ui/toast.tsx';
import { call, listen } from './client.ts';
import type { TraceSource } from './trace-source.ts';

const UNUSED_DATA_KEPT_MS = 30_000;

export const coreSource: TraceSource = {
  trace: (input) => call('traces.get', input),
  steps: (input) => call('traces.steps', input),
  events: (input) => call('traces.events', input),
  forks: (input) => call('traces.forks', input),
};

export const queryClient = new QueryClient({
  defaultOptions: {
    // The core is on loopback and says when something changes, so being offline means nothing.
    queries: {
      networkMode: 'always',
      staleTime: Infinity,
      gcTime: UNUSED_DATA_KEPT_MS,
      retry: false,
    },
    mutations: { networkMode: 'always' },
  },
});

async function refresh(queryKey: QueryKey): Promise<void> {
  // A load that began before the change may not hold it.
  await queryClient.cancelQueries({ queryKey });
  await queryClient.invalidateQueries({ queryKey });
}

/** A trace's contents follow its summary from their own cursors, unless a load of theirs failed. */
async function catchUp(): Promise<void> {
  await queryClient.cancelQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'contents' });
  await queryClient.invalidateQueries({
    predicate: ({ queryKey, state }) => queryKey[0] !== 'contents' || state.status === 'error',
  });
}

/** Refreshes one batch at a time, so that a fast run cannot starve its own updates. */
export function followCore(): void {
  const changed = new Set<string>();
  let refreshing = false;

  async function refreshChanged(): Promise<void> {
    if (refreshing) return;
    refreshing = true;
    while (changed.size > 0) {
      const keys = [['traces'], ...[...changed].map((id) => ['trace', id])];
      changed.clear();
      await Promise.all(keys.map(refresh));
    }
    refreshing = false;
  }

  void listen((push) => {
    if (push.type === 'fault') return showError(push.message);
    if (push.type === 'ready') void catchUp();
    if (push.type !== 'traces') return;
    for (const id of push.ids) changed.add(id);
    void refreshChanged();
  });
}
