import { createContext, use } from 'react';
import type { CallInput, CallName, CallOutput } from '../../shared/api/contract.ts';

type Read<Name extends CallName> = (input: CallInput<Name>) => Promise<CallOutput<Name>>;

/** All that the panes read. They never call the core, so a file can feed them as well. */
export interface TraceSource {
  trace: Read<'traces.get'>;
  steps: Read<'traces.steps'>;
  events: Read<'traces.events'>;
  forks: Read<'traces.forks'>;
}

export const TraceSourceContext = createContext<TraceSource | null>(null);

export function useTraceSource(): TraceSource {
  const source = use(TraceSourceContext);
  if (!source) throw new Error('A pane was rendered outside a TraceSourceContext.');
  return source;
}
